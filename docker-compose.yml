# Fairtick on one machine: the server, Postgres, and a Dask cluster. See docs/cluster.md.
#
#   echo "FAIRTICK_DATABASE_PASSWORD=$(openssl rand -hex 24)" > .env
#   docker compose build && docker compose up --detach

name: fairtick

x-fairtick: &fairtick
  image: fairtick
  pull_policy: never # the server's entry builds it
  init: true
  security_opt: [no-new-privileges]

# Dask runs whatever it is sent, and this machine's other users can reach a container's address.
x-tls: &tls
  DASK_DISTRIBUTED__COMM__REQUIRE_ENCRYPTION: "True"
  DASK_DISTRIBUTED__COMM__TLS__CA_FILE: /tls/cert.pem
  DASK_DISTRIBUTED__COMM__TLS__CLIENT__CERT: /tls/cert.pem
  DASK_DISTRIBUTED__COMM__TLS__CLIENT__KEY: /tls/key.pem
  DASK_DISTRIBUTED__COMM__TLS__SCHEDULER__CERT: /tls/cert.pem
  DASK_DISTRIBUTED__COMM__TLS__SCHEDULER__KEY: /tls/key.pem
  DASK_DISTRIBUTED__COMM__TLS__WORKER__CERT: /tls/cert.pem
  DASK_DISTRIBUTED__COMM__TLS__WORKER__KEY: /tls/key.pem

x-engine: &engine ${FAIRTICK_ENGINE_SOCKET:-/var/run/docker.sock}:/var/run/docker.sock

# Matches take the highest cores first, and by default leave this one alone.
x-cores: &service-cores ${FAIRTICK_SERVICE_CORES:-0}

x-checked: &checked
  interval: 30s
  timeout: 10s
  start_period: 2m

services:
  server:
    <<: *fairtick
    build:
      context: .
      args:
        BASE: ${FAIRTICK_BASE:-python:3.11-slim}
    command: fairtick serve --host 0.0.0.0 --cluster tls://scheduler:8786
    working_dir: /files
    environment:
      <<: *tls
      FAIRTICK_DATABASE_URL: postgresql://fairtick@postgres/fairtick
      PGPASSWORD: &password ${FAIRTICK_DATABASE_PASSWORD:?put a password for Postgres in .env}
    ports:
      - ${FAIRTICK_LISTEN:-127.0.0.1:8000}:8000
    cpuset: *service-cores
    networks: [web, database, cluster]
    volumes:
      - data:/data
      - compiled:/compiled
      - tls:/tls:ro
      - ${FAIRTICK_FILES:-./files}:/files
      - *engine # to check uploaded images
    depends_on:
      postgres: { condition: service_healthy }
      scheduler: { condition: service_healthy }
    healthcheck:
      <<: *checked
      test: python3 -c "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"
    restart: unless-stopped

  postgres:
    image: ${FAIRTICK_POSTGRES_IMAGE:-postgres:15}
    environment:
      POSTGRES_USER: fairtick
      POSTGRES_PASSWORD: *password
    cpuset: *service-cores
    networks: [database]
    volumes:
      - postgres:/var/lib/postgresql/data
    shm_size: 256m
    healthcheck:
      <<: *checked
      test: pg_isready --host 127.0.0.1 --username fairtick
    restart: unless-stopped

  scheduler:
    <<: *fairtick
    command: >-
      dask scheduler --protocol tls --host scheduler
      --no-dashboard --dashboard-address 127.0.0.1:8787
    environment: *tls
    cpuset: *service-cores
    networks: [cluster]
    volumes:
      - tls:/tls:ro
    depends_on:
      certificate: { condition: service_completed_successfully }
    healthcheck:
      <<: *checked
      test: python3 -c "import urllib.request as r; r.urlopen('http://127.0.0.1:8787/health')"
    restart: unless-stopped

  worker:
    <<: *fairtick
    command: >-
      sh -c 'exec dask worker tls://scheduler:8786 --nthreads $${THREADS:-$$(nproc --ignore 1)}
      --no-nanny --no-dashboard --dashboard-address 127.0.0.1:8788'
    environment:
      <<: *tls
      THREADS: ${FAIRTICK_WORKER_THREADS:-}
      FAIRTICK_RUN_FOLDER: ${FAIRTICK_RUN_FOLDER:-/var/lib/fairtick-run}
      FAIRTICK_CGROUPS: /host/cgroup
    networks: [cluster]
    volumes:
      - parcels:/data
      - compiled:/compiled
      - tls:/tls:ro
      - *engine
      - /sys/fs/cgroup:/host/cgroup:ro # for agents' CPU time and memory
      # Agents' containers are a worker's siblings, so the engine must see this at the same path.
      - ${FAIRTICK_RUN_FOLDER:-/var/lib/fairtick-run}:${FAIRTICK_RUN_FOLDER:-/var/lib/fairtick-run}
    depends_on:
      scheduler: { condition: service_healthy }
      agent-image: { condition: service_completed_successfully }
    healthcheck:
      <<: *checked
      test: python3 -c "import urllib.request as r; r.urlopen('http://127.0.0.1:8788/health')"
    restart: unless-stopped

  # These two do their job and exit.
  agent-image:
    <<: *fairtick
    command: fairtick image build --base ${FAIRTICK_BASE:-python:3.11-slim}
    network_mode: none
    volumes:
      - *engine

  certificate:
    <<: *fairtick
    command: >-
      sh -c "test -s /tls/cert.pem || openssl req -x509 -newkey ed25519 -nodes -days 3650
      -subj /CN=fairtick -keyout /tls/key.pem -out /tls/cert.pem"
    network_mode: none
    volumes:
      - tls:/tls

networks:
  web:
  database: { internal: true }
  cluster: { internal: true }

volumes:
  data:
  postgres:
  parcels:
  compiled:
  tls:
