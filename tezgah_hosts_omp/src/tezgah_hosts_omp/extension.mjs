// omp's side of tezgah. It forwards events and applies the replies; every decision is made in Python.

const IDLE_REDRAW_MS = 2000;
const BUSY_REDRAW_MS = 150;

// omp loads this file again for each subagent, which has no screen and, unsaved, no link to its session.
const main = (globalThis[Symbol.for("tezgah.omp")] ??= { ui: null, sessionId: null });

const textOnly = (content) => (Array.isArray(content) ? content.filter(({ type }) => type === "text") : content);
const brief = (message) =>
  message && { role: message.role, stopReason: message.stopReason, content: textOnly(message.content) };

const tell = (notice) => (main.ui ? main.ui.notify(notice, "warning") : process.stderr.write(`${notice}\n`));

function jobStatuses(ctx) {
  const { running = [], recent = [] } = ctx.getAsyncJobSnapshot() ?? {};
  return Object.fromEntries([...recent, ...running].map(({ id, status }) => [id, status]));
}

/** The line below the editor. It redraws on a timer, so that an edit made outside omp shows. */
function statusWidget(ask) {
  const running = new Map();
  let ctx, screen, timer, width, frame;
  let drawn = { lines: [], width: 0 };
  let drawing = false;

  async function redraw() {
    if (!ctx || drawing) return;
    clearTimeout(timer);
    drawing = true;
    const began = Date.now();
    try {
      frame = ctx.isIdle() ? undefined : (frame ?? -1) + 1;
      if (frame === undefined) running.clear();
      const call = [...running.values()].at(-1);
      const event = {
        type: "redraw",
        width,
        frame,
        model: ctx.model?.name ?? ctx.model?.id,
        contextPercent: ctx.getContextUsage()?.percent,
        light: ctx.ui.theme?.isLight,
        tool: call?.tool,
        seconds: call && Math.floor((began - call.began) / 1000),
      };
      const { lines = [] } = await ask("render", event, ctx);
      const changed = `${lines}` !== `${drawn.lines}` || drawn.width !== event.width;
      drawn = { lines, width: event.width };
      if (changed) screen?.requestRender();
    } catch {}
    drawing = false;
    // With no worker an answer takes a process, so the pace follows the cost.
    const pause = frame === undefined && drawn.width === width ? IDLE_REDRAW_MS : BUSY_REDRAW_MS;
    timer = setTimeout(redraw, Math.max(pause, Math.min((Date.now() - began) * 5, IDLE_REDRAW_MS))).unref();
  }

  function render(cells) {
    if (cells !== width) {
      width = cells;
      queueMicrotask(redraw);
    }
    return drawn.width <= cells ? drawn.lines : [];
  }

  return {
    running,
    redraw,
    show(shown) {
      ctx = shown;
      const component = (tui) => ((screen = tui), { render, invalidate() {} });
      ctx.ui.setWidget("tezgah", component, { placement: "belowEditor" });
      redraw();
    },
    close: () => void (ctx = null),
  };
}

export default function tezgah(pi) {
  const notes = new Map();
  const widget = statusWidget(ask);
  let topSessionId, contract;
  // omp does not wait for some events, yet what follows them must come after.
  let unawaited;

  async function ask(spec, event, ctx, more) {
    const { cwd, hasUI, sessionManager } = ctx;
    const session = { sessionId: sessionManager.getSessionId(), sessionFile: sessionManager.getSessionFile() };
    const payload = { event, ctx: { cwd, hasUI, ...session, topSessionId, ...more } };
    await unawaited;
    const { notice, ...reply } = await askTezgah(spec, payload);
    if (notice && spec !== "render") tell(notice);
    return reply;
  }

  // A handler that throws would block the tool.
  const on = (name, handler) =>
    pi.on(name, async (event, ctx) => {
      try {
        return await handler(event, ctx);
      } catch (error) {
        tell(`tezgah: the ${name} hook was skipped: ${error}. Run \`tezgah doctor\`.`);
      }
    });

  async function start({ type }, ctx) {
    const entries = ctx.sessionManager.getEntries();
    if (entries.some((entry) => entry.type === "session_init")) topSessionId = main.sessionId;
    else main.sessionId = ctx.sessionManager.getSessionId();
    if (ctx.hasUI) main.ui = ctx.ui;
    const resumed = entries.some((entry) => entry.type === "message");
    contract = ask("arm", { type }, ctx, { resumed });
    await contract;
    if (ctx.hasUI && TEZGAH.statusLine) widget.show(ctx);
  }
  for (const name of ["session_start", "session_switch", "session_branch"]) on(name, start);

  on("session_compact", ({ type }, ctx) => void (contract = ask("arm", { type }, ctx)));

  // The contract leads each request and is never stored. As a stored message it would be doubled by a
  // resume, and after a compaction inside a turn it would come one request late.
  on("context", async ({ messages }) => {
    const { message } = (await contract) ?? {};
    if (message) return { messages: [{ ...message, role: "custom", timestamp: 0 }, ...messages] };
  });

  on("before_agent_start", ({ type, prompt }, ctx) => ask("arm", { type, prompt }, ctx));

  on("tool_call", async ({ type, toolName, toolCallId, input }, ctx) => {
    const reply = await ask("gate", { type, toolName, toolCallId, input }, ctx);
    if (reply.additionalContext) notes.set(toolCallId, reply.additionalContext);
    if (!reply.block) return;
    if (!reply.confirm) return { block: true, reason: reply.reason };
    const allowed = await ctx.ui.confirm("tezgah: run this call?", reply.reason).catch(() => false);
    return allowed ? undefined : { block: true, reason: `The user declined this call. ${reply.reason}` };
  });

  on("tool_result", async ({ type, toolName, toolCallId, input, content, details, isError }, ctx) => {
    const { exitCode, timedOut, async, jobs } = details ?? {};
    const shown = { content: textOnly(content), details: { exitCode, timedOut, async, jobs }, isError };
    const reply = await ask("record", { type, toolName, toolCallId, input, ...shown }, ctx);
    const text = [notes.get(toolCallId), reply.additionalContext].filter(Boolean).join("\n");
    notes.delete(toolCallId);
    if (text) return { content: [...content, { type: "text", text }] };
  });

  on("message_end", ({ type, message }, ctx) => {
    if (message.customType !== "async-result") return;
    unawaited = ask("record", { type, message }, ctx, { jobs: jobStatuses(ctx) }).catch(() => {});
  });

  on("agent_end", ({ type, messages, willContinue }, ctx) => {
    const event = { type, willContinue, messages: messages.slice(-1).map(brief) };
    unawaited = ask("stop", event, ctx, { jobs: jobStatuses(ctx) }).catch(() => {});
  });

  on("session_stop", ({ type, last_assistant_message, stop_hook_active }, ctx) =>
    ask("stop", { type, last_assistant_message: brief(last_assistant_message), stop_hook_active }, ctx),
  );

  on("session_shutdown", ({ type }, ctx) => {
    widget.close();
    return ask("record", { type }, ctx);
  });

  for (const { name, description, template } of TEZGAH.commands) {
    const handler = (typed) => pi.sendUserMessage(template.replace("$ARGUMENTS", () => typed));
    pi.registerCommand(name, { description, handler });
  }

  on("agent_start", () => void widget.redraw());
  on("tool_execution_start", (event) => {
    widget.running.set(event.toolCallId, { tool: event.toolName, began: Date.now() });
  });
  on("tool_execution_end", (event) => void widget.running.delete(event.toolCallId));
}
