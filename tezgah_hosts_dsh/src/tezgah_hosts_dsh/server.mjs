// dsh's side of tezgah. It forwards events and applies the replies; every decision is made in Python.
import { randomUUID } from "node:crypto";

export const name = "tezgah";

const NOTICES_KEPT = 3;

const reduced = ({ header }) => ({ id: header.id, session: { header } });
const textOnly = (content) => content.filter(({ type }) => type === "text");
const stamped = (messages = []) =>
  messages.map((message) => ({ ...message, id: randomUUID(), source: { kind: "plugin", plugin: name } }));

export function apply(ctx) {
  // By session: the answers to events that dsh does not wait for, which join the next step.
  const owed = new WeakMap();
  const notes = new WeakMap();
  const notices = new Map();
  let closing;

  function tell(notice, { header }) {
    process.stderr.write(`${notice}\n`);
    const id = header.origin === "subagent" ? header.parentSession : header.id;
    notices.set(id, [...(notices.get(id) ?? []), notice].slice(-NOTICES_KEPT));
  }

  // A throw would block the tool or fail the run, so even the payload is made in here.
  async function ask(spec, session, makePayload) {
    if (!session) return {};
    try {
      const { notice, ...reply } = await askTezgah(spec, makePayload(reduced(session)));
      if (notice) tell(notice, session);
      return reply;
    } catch (error) {
      process.stderr.write(`tezgah: the ${spec} hook was skipped: ${error}. Run \`tezgah doctor\`.\n`);
      return {};
    }
  }

  // A second compaction that fails has no answer, and must not take the place of the first one's.
  function owe(session, event) {
    const earlier = owed.get(session);
    const answer = ask("arm", session, (agent) => ({ ...event, agent }));
    owed.set(session, answer.then((reply) => (reply.messages?.length ? reply : earlier)));
  }
  const execution = ({ callId, name, arguments: given }, agent) => ({ callId, name, arguments: given, agent });
  // Only the web page answers an approval, and only under this policy.
  const canAsk = (session) => Boolean(ctx.get("connection")) && ctx.get("approval")?.effectivePolicy(session) === "ask";

  ctx.on("agent/session-start", ({ agent, source }) => void owe(agent.session, { source }));
  ctx.on("session/event", (session, event) => void (event.type === "compaction/end" && owe(session, event)));

  ctx.on("agent/pre-step", async ({ agent: { session }, messages, turn }, next) => {
    const decision = await next();
    if (decision.kind !== "enter") return decision;
    const before = stamped((await owed.get(session))?.messages);
    owed.delete(session);
    const inbox = (agent) => ({
      messages: messages.map(({ source, content }) => ({ source, content: textOnly(content) })),
      turn,
      agent,
    });
    const after = messages.length ? stamped((await ask("arm", session, inbox)).messages) : [];
    return { ...decision, messages: [...before, ...decision.messages, ...after] };
  });

  ctx.on("tools/pre-execute", async (exec, next) => {
    const session = exec.agent?.session;
    const reply = await ask("gate", session, (agent) => ({ ...execution(exec, agent), canAsk: canAsk(session) }));
    if (reply.additionalContexts) notes.set(exec, reply.additionalContexts);
    if (reply.kind === "deny") return reply;
    // Another plugin's refusal outranks our question.
    const decision = await next();
    return reply.kind && decision.kind !== "deny" ? reply : decision;
  });

  ctx.on("tools/post-execute", async (exec, { isError, content, value }, next) => {
    const reply = await ask("record", exec.agent?.session, (agent) => {
      const { kind, jobId, exitCode, timedOut, aborted } = value ?? {};
      const result = { isError, content: textOnly(content), value: { kind, jobId, exitCode, timedOut, aborted } };
      return { exec: execution(exec, agent), result };
    });
    const decision = await next();
    const added = stamped([...(notes.get(exec) ?? []), ...(reply.additionalContexts ?? [])]);
    if (!added.length) return decision;
    return { ...decision, additionalContexts: [...(decision.additionalContexts ?? []), ...added] };
  });

  ctx.on("agent/turn-stopping", async ({ agent: live, turn }) => {
    const reply = await ask("stop", live.session, (agent) => {
      const { data } = live.session.events.findLast(({ type }) => type === "assistant/message") ?? {};
      const said = data && { data: { turn: data.turn, message: { content: textOnly(data.message.content) } } };
      return { turn, agent, lastAssistantEventFromSession: said };
    });
    if (reply.decision !== "block") return;
    live.steer(...stamped([{ role: "user", content: [{ type: "text", text: reply.reason }] }]));
  });

  ctx.on("agent/disposed", ({ agent: { session } }) => {
    closing = ask("record", session, (agent) => ({ type: "agent/disposed", agent }));
  });
  ctx.effect(() => () => closing);

  // The page's line. This channel, unlike a plain route, checks the Host and Origin of each request.
  ctx.inject(["connection", "sessions"], (web) => {
    async function redraw(endpoint, { sessionId, width }) {
      const session = web.sessions.get(sessionId);
      const line = session ? await askTezgah("render", { type: "redraw", width, agent: reduced(session) }) : {};
      const value = { ...line, notices: notices.get(sessionId) ?? [] };
      notices.delete(sessionId);
      return { ok: true, value };
    }
    web.connection.rpc.handle("/tezgah", redraw, { authority: "trusted-host" });
  });
}
