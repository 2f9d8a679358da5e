# What stands between the manual's commands and the real ones. reader.py sets PORT and CHECKOUT.

trap 'echo "Failed: $BASH_COMMAND" >&2' ERR

fairtick() {
  case "$1 ${2-}" in
  play\ *)
    command fairtick "$@" --max-ticks 3 | tee played.log
    grep --quiet finished played.log
    ;;
  tune\ *) command fairtick "$@" --generations 1 --games 1 --final-games 1 --iterations 2 ;;
  doctor\ *) command fairtick "$@" --moves 5 ;;
  "league run") # a second worker would take longer to start than these matches do
    [[ $* == *--cluster* ]] || set -- "$@" --workers 1
    command fairtick "$@"
    ;;
  "games generate") command fairtick "$@" --count 1 ;;
  "image build") command fairtick "$@" --base localhost/fairtick-base ;;
  serve\ * | demo\ *) in_another_terminal "$@" ;;
  *) command fairtick "$@" ;;
  esac
}

in_another_terminal() {
  command fairtick "$@" --port "$PORT" &
  server=$!
  until command curl --silent --fail --output /dev/null "http://127.0.0.1:$PORT/healthz"; do
    kill -0 "$server"
    sleep 0.1
  done
}

stop_server() {
  kill "$server"
  wait "$server"
}

python() {
  case $1 in
  experiments/*) command python "$@" --trial --workers 1 ;;
  *) command python "$@" ;;
  esac
}

# What it would install must be installed already.
pip() {
  (cd "$CHECKOUT" && command pip "$@" --dry-run --no-index --no-build-isolation)
}

curl() {
  command curl --fail-with-body --show-error "$@"
}
