// An agent to start from. It needs Node 18 or later, and no package.

// Returns the name of an action, within 40 ms. `position.observation` is what can be seen.
function act(position) {
  const actions = position.legal_actions;
  return actions[Math.floor(Math.random() * actions.length)] ?? "NIL";
}

async function play() {
  // Not `require`, so that this file runs whichever kind of module Node takes it for.
  const http = await import("node:http");
  const options = {
    method: "POST",
    headers: { Authorization: `Bearer ${process.env.FAIRTICK_SEAT_TOKEN}` },
    agent: new http.Agent({ keepAlive: true }),
    socketPath: process.env.FAIRTICK_MATCH_SOCKET, // set only in a container
  };

  async function post(path, message) {
    const response = await new Promise((resolve, reject) => {
      const url = `${process.env.FAIRTICK_MATCH_URL}/${path}`;
      http.request(url, options, resolve).on("error", reject).end(JSON.stringify(message));
    });
    let body = "";
    for await (const chunk of response.setEncoding("utf8")) body += chunk;
    if (response.statusCode !== 200) throw new Error(`The referee refused ${path}: ${body}`);
    return JSON.parse(body);
  }

  let position = await post("join", { observe: true });
  while (!position.over) {
    position = await post("move", { tick: position.tick, action: act(position) });
  }
}

play();
