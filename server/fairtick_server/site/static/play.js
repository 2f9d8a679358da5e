// A practice match by keyboard or touch. The page paces the ticks, and the server plays them.

import { Board } from "./board.js";
import { request } from "./dom.js";
import { Keys } from "./keys.js";

const ARROWS = { ArrowUp: "UP", ArrowLeft: "LEFT", ArrowDown: "DOWN", ArrowRight: "RIGHT", Space: "USE", Period: "WAIT" };
const LETTERS = { KeyW: "UP", KeyA: "LEFT", KeyS: "DOWN", KeyD: "RIGHT", KeyE: "USE" };
const TURN_MS = 60; // between ticks, when each key plays one

const root = document.querySelector("[data-play]");
const { game, level, neutral, controls, opening } = JSON.parse(root.dataset.play);
const board = new Board(root);
const players = opening.scores.map(() => new Keys(controls, neutral));
const button = root.querySelector("[data-do=toggle]");
const pace = root.querySelector("[data-pace]");
const hasFriend = () => root.querySelector("[data-company]")?.value === "friend";
const post = (path, body) => request(`/keyboard/${path}`, { method: "POST", body: JSON.stringify(body), keepalive: true });
const sleep = (ms) => new Promise((resume) => setTimeout(resume, ms));

/** `state` is ready, playing, paused or over. The server's match opens only with the first key. */
let match;

function enter(state, message = "") {
  match.state = state;
  button.textContent = { ready: "Start", playing: "Pause", paused: "Resume", over: "Play again" }[state];
  board.say(message);
}

function leave(old) {
  if (old?.token) post("leave", { token: old.token }).catch(() => {}); // else it expires
  if (old) old.token = null;
}

function reset() {
  leave(match);
  match = {};
  players.forEach((keys) => keys.clear());
  board.open(opening);
  enter("ready", matchMedia("(pointer: coarse)").matches ? "Touch a control to start" : "Press an arrow key to start");
}

function toggle() {
  if (match.state === "playing") return enter("paused", "Paused");
  if (match.state === "over") reset();
  if (match.state === "ready") run(match);
  enter("playing");
}

async function run(own) {
  try {
    const first = await (await post("start", { game, level })).json();
    own.token = first.token;
    let { outcomes } = first;
    if (own === match) board.open(first.frame);
    while (own === match && !outcomes) {
      const seats = players.slice(0, hasFriend() ? 2 : 1);
      const rate = +pace.value;
      if (own.state !== "playing" || !(rate || seats.some((keys) => keys.isActive))) {
        await sleep(15);
        continue;
      }
      const due = sleep(rate ? 1000 / rate : TURN_MS);
      const reply = await (await post("tick", { token: own.token, actions: seats.map((keys) => keys.take()) })).json();
      if (own !== match) break;
      board.add(reply.frame);
      board.show(board.frames.length - 1);
      outcomes = reply.outcomes;
      if (!outcomes) await due;
    }
    if (own === match) enter("over", `${verdict(outcomes)} Score: ${board.frames.at(-1).scores.join(" to ")}`);
  } catch (error) {
    if (own === match) enter("over", error.message);
  }
  leave(own);
}

function verdict([own, other]) {
  if (own === other) return own === "win" ? "You both won!" : "Nobody won.";
  if (hasFriend()) return own === "win" ? "The arrows won!" : "W A S D won!";
  return own === "win" ? "You won!" : "You lost.";
}

function press(keys, key) {
  if (match.state === "over") return; // a key that comes just too late must not hide the result
  keys.press(key);
  if (match.state !== "playing") toggle();
}

/** Whose key it is, and which. */
function meaning({ code }) {
  if (code in ARROWS) return [players[0], ARROWS[code]];
  return code in LETTERS ? [players[hasFriend() ? 1 : 0], LETTERS[code]] : [];
}

document.addEventListener("keydown", (event) => {
  const own = event.code === "Space" ? "select, pre, button, summary" : "select, pre";
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest(own)) return;
  const [keys, key] = meaning(event);
  if (keys) event.preventDefault();
  if (event.repeat) return;
  if (keys) press(keys, key);
  else if (event.key.toLowerCase() === "p") toggle();
  else if (event.key.toLowerCase() === "r") reset();
});
document.addEventListener("keyup", (event) => {
  const [keys, key] = meaning(event);
  keys?.release(key);
});
for (const control of root.querySelectorAll("[data-key]")) {
  control.addEventListener("pointerdown", () => press(players[0], control.dataset.key));
  control.addEventListener("contextmenu", (event) => event.preventDefault());
  for (const type of ["pointerup", "pointerleave", "pointercancel"]) {
    control.addEventListener(type, () => players[0].release(control.dataset.key));
  }
}
for (const [command, act] of Object.entries({ toggle, restart: reset })) {
  root.querySelector(`[data-do=${command}]`).addEventListener("click", () => {
    act();
    board.stage.focus({ preventScroll: true }); // or the space bar would press the button again
  });
}
// After a choice with the pointer, the arrows are for the game again, and not for the list.
for (const list of root.querySelectorAll("select")) {
  let isPointed = false;
  list.addEventListener("pointerdown", () => (isPointed = true));
  list.addEventListener("blur", () => (isPointed = false));
  list.addEventListener("change", () => isPointed && board.stage.focus({ preventScroll: true }));
}
addEventListener("blur", () => {
  players.forEach((keys) => keys.clear());
  if (match.state === "playing") toggle();
});
addEventListener("pagehide", reset);
reset();
