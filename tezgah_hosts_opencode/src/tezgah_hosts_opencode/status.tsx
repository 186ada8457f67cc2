/** @jsxImportSource @opentui/solid */
// Draws tezgah's line in opencode's bottom slot. A click on it, or /tezgah-legend, shows the legend.
import { createSignal } from "solid-js";

const REDRAW_MS = 2000;
const MARGIN = 2;
const THEME_COLOURS = { good: "success", waiting: "warning", bad: "error", dim: "textMuted" };

function screenOf(api) {
  const sessionID = api.route.current.params?.sessionID ?? "";
  const last = api.state.session.messages(sessionID).findLast((message) => message.tokens?.output > 0);
  const model = api.state.provider.find(({ id }) => id === last?.providerID)?.models[last.modelID];
  const { input = 0, output = 0, cache = { read: 0, write: 0 } } = last?.tokens ?? {};
  const used = input + output + cache.read + cache.write;
  return {
    sessionID,
    width: api.renderer.width - 2 * MARGIN,
    model: model?.name,
    contextPercent: model?.limit.context ? (100 * used) / model.limit.context : undefined,
  };
}

async function tui(api) {
  const [line, setLine] = createSignal({}, { equals: (was, now) => JSON.stringify(was) === JSON.stringify(now) });
  let drawing = false;

  async function redraw() {
    if (drawing) return;
    drawing = true;
    try {
      const directory = api.state.path.directory;
      setLine(await askTezgah("render", { type: "redraw", properties: screenOf(api), directory }));
    } catch (error) {
      setLine({ notice: `tezgah: the line was not drawn: ${error}` });
    }
    drawing = false;
  }

  function style({ tone, colours }) {
    if (colours) return { fg: colours[0], bg: colours[1], bold: true };
    if (tone === "badge") return { fg: api.theme.current.text, inverse: true };
    return { fg: api.theme.current[THEME_COLOURS[tone] ?? "text"] };
  }

  function showLegend() {
    const message = line().legend ?? "tezgah does not guard this folder. `tezgah roots add .` changes that.";
    api.ui.dialog.replace(() => <api.ui.DialogAlert title="tezgah" message={message} />);
    api.ui.dialog.setSize("xlarge");
  }

  const segments = () => line().segments ?? (line().notice ? [{ gap: "", text: line().notice, tone: "bad" }] : []);
  const row = () => (
    <box paddingLeft={MARGIN} height={1} visible={segments().length > 0} onMouseUp={showLegend}>
      <text wrapMode="none">
        {segments().flatMap((segment) => [
          <span style={style({ tone: "dim" })}>{segment.gap}</span>,
          <span style={style(segment)}>{segment.text}</span>,
        ])}
      </text>
    </box>
  );

  api.slots.register({ slots: { app_bottom: row } });
  const legend = { name: "tezgah.legend", title: "tezgah: what the status line means", slashName: "tezgah-legend" };
  api.keymap.registerLayer({ commands: [{ ...legend, category: "tezgah", namespace: "palette", run: showLegend }] });
  api.event.on("session.idle", redraw);
  api.renderer.on("resize", redraw);
  const timer = setInterval(redraw, REDRAW_MS);
  api.lifecycle.onDispose(() => {
    clearInterval(timer);
    api.renderer.off("resize", redraw);
  });
  redraw();
}

export default { id: "tezgah", tui };
