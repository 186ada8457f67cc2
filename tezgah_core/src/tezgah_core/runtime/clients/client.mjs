// tezgah's client for hosts that run JavaScript. It decides nothing: it forwards a payload to the worker,
// or to the launcher when no worker answers. The protocol is described in runtime/protocol.py.
import { spawn as tezgahSpawn } from "node:child_process";
import { lstatSync as tezgahLstat, rmSync as tezgahRemove } from "node:fs";
import { connect as tezgahConnect } from "node:net";
import { dirname as tezgahDirname } from "node:path";

/** Resolves to the host plugin's reply, parsed from JSON. It never rejects and never outlasts its deadlines. */
const askTezgah = (({ host, address, launcher, defaults, broken }) => {
  // The worker's and the launcher's together stay under the 30 s after which omp blocks a call.
  const DEADLINE_MS = 10_000;
  // Each open connection holds a thread of the worker, so a burst of calls leaves only a few behind.
  const IDLE_KEPT = 2;
  const idle = [];
  const prefix = `${process.pid}-${Math.random().toString(36).slice(2)}`;
  let count = 0;
  let toldBroken = false;

  function open() {
    const folder = tezgahLstat(tezgahDirname(address));
    if (folder.uid !== process.getuid() || folder.mode & 0o077) throw new Error("not this user's folder");
    const line = { socket: tezgahConnect(address), received: Buffer.alloc(0), settle: null };
    line.socket.on("error", () => {});
    line.socket.on("close", () => {
      if (idle.includes(line)) idle.splice(idle.indexOf(line), 1);
      line.settle?.(null);
    });
    line.socket.on("data", (chunk) => {
      const data = (line.received = Buffer.concat([line.received, chunk]));
      const end = data.indexOf(10);
      const size = Number(data.toString("latin1", 0, end));
      if (end < 0 || data.length - end - 1 < size) return;
      line.received = Buffer.alloc(0);
      if (!(size >= 0)) return void line.socket.destroy();
      line.settle?.(data.toString("utf8", end + 1));
      if (idle.length < IDLE_KEPT) idle.push(line);
      else line.socket.destroy();
    });
    // A pending request's timer keeps the host alive; an idle connection must not.
    line.socket.unref();
    return line;
  }

  function viaWorker(head, body) {
    return new Promise((resolve) => {
      const line = idle.pop() ?? open();
      const timer = setTimeout(() => {
        // A hung worker that loses its socket is replaced by the launcher, and exits when it wakes.
        try {
          tezgahRemove(address);
        } catch {}
        for (const { socket } of [line, ...idle.splice(0)]) socket.destroy();
        line.settle?.(null);
      }, DEADLINE_MS);
      line.settle = (reply) => {
        clearTimeout(timer);
        line.settle = null;
        resolve(reply);
      };
      line.socket.write(`${Buffer.byteLength(head)} ${Buffer.byteLength(body)}\n${head}${body}`);
    });
  }

  function viaLauncher(spec, body, env) {
    return new Promise((resolve, reject) => {
      const [program, ...options] = launcher;
      const child = tezgahSpawn(program, [...options, host, spec], {
        env,
        stdio: ["pipe", "pipe", "ignore"],
        windowsHide: true,
      });
      const timer = setTimeout(() => {
        child.kill("SIGKILL");
        reject(new Error("no answer in time"));
      }, DEADLINE_MS * 1.5);
      const chunks = [];
      child.stdout.on("data", (chunk) => chunks.push(chunk));
      child.on("error", reject);
      child.on("close", (code) => {
        clearTimeout(timer);
        if (code === 0) resolve(Buffer.concat(chunks).toString());
        else reject(new Error(`exit ${code}`));
      });
      child.stdin.on("error", () => {});
      child.stdin.end(body);
    });
  }

  function directory() {
    try {
      return process.cwd();
    } catch {
      return "/";
    }
  }

  return async (spec, payload) => {
    try {
      const id = `${prefix}-${count++}`;
      const env = { ...defaults, ...process.env };
      const body = JSON.stringify(payload);
      let head = `${host} ${spec}\0${id}\0${directory()}`;
      for (const name in env) head += `\0${name}=${env[name]}`;
      const useWorker = address && env.TEZGAH_WORKER !== "0";
      const reply = useWorker ? await viaWorker(head, body).catch(() => null) : null;
      return JSON.parse((reply ?? (await viaLauncher(spec, body, { ...env, TEZGAH_REQUEST: id }))) || "{}");
    } catch {
      // A status line shows it for as long as it lasts. A message is shown once.
      const news = spec === "render" || !toldBroken;
      toldBroken ||= spec !== "render";
      return (news && broken[spec]) || {};
    }
  };
})(TEZGAH_SETTINGS);
