// opencode's side of tezgah. It forwards events and applies the replies; every decision is made in Python.
import { isMainThread } from "node:worker_threads";

export const Tezgah = async ({ client, directory }) => {
  const sessions = new Map();
  const notes = new Map();
  // opencode does not wait for bus events, yet each hook must come after those that went before it.
  let bus = Promise.resolve();

  function sessionOf(id) {
    if (!sessions.has(id)) sessions.set(id, { system: null, speaker: {}, withTools: new Set(), sentBack: null });
    return sessions.get(id);
  }

  function tell(message) {
    // Under the terminal interface plugins run in a worker thread, and stderr would tear the screen.
    if (isMainThread) process.stderr.write(`${message}\n`);
    client.tui.showToast({ body: { message, variant: "warning", duration: 15_000 } }).catch(() => {});
  }

  async function ask(spec, payload) {
    const { notice, ...reply } = await askTezgah(spec, { ...payload, directory });
    if (notice) tell(notice);
    return reply;
  }

  // A hook that throws would refuse the call or fail the turn.
  const skipped = (error) => tell(`tezgah: a hook was skipped: ${error}. Run \`tezgah doctor\`.`);
  const safely = (hook) => (input, output) => bus.then(() => hook(input, output)).catch(skipped);

  async function arm(id, payload) {
    sessionOf(id).system = (await ask("arm", payload)).system ?? [];
  }

  const events = {
    "session.created": (event) => arm(event.properties.info.id, event),
    "session.compacted": (event) => arm(event.properties.sessionID, event),
    "session.idle"(event) {
      const session = sessionOf(event.properties.sessionID);
      session.withTools.clear();
      return ask("stop", event);
    },
    "session.deleted"({ type, properties: { info } }) {
      sessions.delete(info.id);
      return ask("record", { type, properties: { sessionID: info.id } });
    },
    "message.part.updated"(event) {
      const { part } = event.properties;
      if (part.type !== "tool") return;
      sessionOf(part.sessionID).withTools.add(part.messageID);
      if (part.state.status !== "error") return;
      notes.delete(part.callID);
      return ask("record", event);
    },
  };

  const gate = safely(async (input, { args }) => {
    const reply = await ask("gate", { input, output: { args } });
    if (reply.additionalContext) notes.set(input.callID, reply.additionalContext);
    return reply;
  });

  return {
    // Not as files, whose names cannot hold a colon everywhere.
    async config(config) {
      const ours = Object.fromEntries(TEZGAH.commands.map(({ name, ...command }) => [name, command]));
      config.command = { ...ours, ...config.command };
    },

    async event({ event }) {
      if (Object.hasOwn(events, event.type)) bus = safely(events[event.type])(event);
    },

    "experimental.chat.system.transform": safely(async ({ sessionID }, { system }) => {
      if (!sessionID) return;
      if (!sessionOf(sessionID).system) await arm(sessionID, { input: { sessionID }, output: { system: [] } });
      system.push(...sessionOf(sessionID).system);
    }),

    "experimental.session.compacting": safely((input) => ask("arm", { input, output: { context: [] } })),

    "chat.message": safely(async ({ sessionID, variant }, { message, parts }) => {
      const { providerID, modelID } = message.model;
      sessionOf(sessionID).speaker = { agent: message.agent, model: { providerID, modelID }, variant };
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic);
      const reply = await ask("arm", { input: { sessionID }, output: { parts: typed } });
      for (const part of reply.parts ?? []) {
        // Parts are ordered by id.
        parts.push({ ...part, id: `${parts.at(-1).id}z`, sessionID, messageID: message.id });
      }
    }),

    async "tool.execute.before"(input, output) {
      const reply = await gate(input, output);
      if (reply?.block) throw new Error(reply.reason);
    },

    "tool.execute.after": safely(async (input, result) => {
      if (!result) return;
      const { output, isError } = result;
      const content = result.content?.filter(({ type }) => type === "text");
      const shown = { output, content, isError, metadata: { exit: result.metadata?.exit } };
      const reply = await ask("record", { input, output: shown });
      const text = [notes.get(input.callID), reply.additionalContext].filter(Boolean).join("\n");
      notes.delete(input.callID);
      if (text && content) result.content.push({ type: "text", text });
      else if (text) result.output += `\n\n${text}`;
    }),

    "experimental.text.complete": safely(async (input, output) => {
      const session = sessionOf(input.sessionID);
      const { speaker, withTools, sentBack } = session;
      const seen = { callsTools: withTools.has(input.messageID), blockedCalledTools: withTools.has(sentBack) };
      const reply = await ask("stop", { input, output, ...seen });
      if (reply.decision !== "block") return;
      session.sentBack = input.messageID;
      // A message that is stored while the loop runs makes it take another step. Without `speaker`, that
      // step would fall back to the default agent, and so leave plan mode.
      const body = { ...speaker, noReply: true, parts: [{ type: "text", text: reply.reason }] };
      await client.session.prompt({ path: { id: input.sessionID }, body, throwOnError: true });
    }),

    dispose: () => bus,
  };
};
