// Draws tezgah's line in the header of dsh's web page. A click on it shows the legend and recent notices.
window.__ModuleLoader__.load({
  id: "tezgah-status",
  factory(require) {
    const { createElement: element, useEffect, useState } = require("react");

    const SLOT = "conversation.session.header.actions";
    const REDRAW_MS = 2000;
    // The line takes up to half of the window, at about this many pixels for a character.
    const PIXELS_PER_CELL = 2 * 7.3;
    const COLOURS = { good: "#2da44e", waiting: "#bf8700", bad: "#e5534b", dim: "var(--dsw-alias-label-tertiary)" };
    const LINE = { font: "12px/20px monospace", whiteSpace: "pre", color: "var(--dsw-alias-label-primary)" };
    const PANEL = {
      position: "absolute",
      zIndex: 100,
      width: "min(640px, 60vw)",
      maxHeight: "70vh",
      overflow: "auto",
      padding: 12,
      whiteSpace: "pre-wrap",
      borderRadius: 12,
      background: "var(--dsw-specific-menu)",
      boxShadow: "var(--dsw-shadow-lv3)",
    };

    function piece({ gap, text, tone, colours }, key) {
      const style = colours ? { color: colours[0], background: colours[1] } : { color: COLOURS[tone] };
      return element("span", { key }, element("span", { style: { color: COLOURS.dim } }, gap), element("span", { style }, text));
    }

    function apply(ctx) {
      function Line({ sessionId }) {
        const [line, setLine] = useState({});
        const [notices, setNotices] = useState([]);
        const [open, setOpen] = useState(false);

        useEffect(() => {
          let timer;
          let shown = true;
          async function redraw() {
            const width = Math.floor(window.innerWidth / PIXELS_PER_CELL);
            const reply = await ctx.connection.rpc.call("/tezgah", "render", { sessionId, width }).catch(() => null);
            if (!shown) return;
            setLine(reply?.value ?? {});
            if (reply?.value?.notices.length) {
              setNotices(reply.value.notices);
              setOpen(true);
            }
            timer = setTimeout(redraw, REDRAW_MS);
          }
          redraw();
          return () => {
            shown = false;
            clearTimeout(timer);
          };
        }, [sessionId]);

        const segments = line.segments ?? (line.notice ? [{ text: line.notice, tone: "bad" }] : []);
        if (!segments.length && !notices.length) return null;
        const toggle = () => {
          if (open) setNotices([]);
          setOpen(!open);
        };
        const button = { font: "inherit", color: "inherit", background: "none", border: 0, padding: 0, cursor: "pointer" };
        const said = notices.length ? notices.join("\n\n") : line.legend;
        return element(
          "div",
          { "data-tezgah": "line", style: { ...LINE, position: "relative" } },
          element("button", { style: { ...button, whiteSpace: "pre" }, "aria-expanded": open, onClick: toggle }, segments.map(piece)),
          open && element("div", { "data-tezgah": "legend", role: "status", style: PANEL, onClick: toggle }, said),
        );
      }

      ctx.slots.inject(SLOT, () => ctx.slots.register({ name: SLOT, id: "tezgah", order: 90 }, Line));
    }

    return { apply, inject: ["slots", "connection"] };
  },
});
