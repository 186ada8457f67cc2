// Runs in the page. Finds what can be judged, and reads its computed styles.
(limit) => {
  const CONTROLS =
    "a[href], button, input:not([type=hidden]), select, textarea, summary, [role=button], [role=link], " +
    "[role=tab], [role=menuitem], [role=checkbox], [role=radio], [role=switch]";
  const SIDES = ["top", "right", "bottom", "left"];
  const MOTION = ["transition-property", "transition-duration", "animation-name", "animation-duration"];
  const pick = (style, names) => Object.fromEntries(names.map((name) => [name, style.getPropertyValue(name)]));
  const parentOf = (element) => element.assignedSlot ?? element.parentElement ?? element.getRootNode().host;
  const hasText = (element) =>
    element.matches("textarea, select, input:not([type=checkbox], [type=radio], [type=range], [type=color])") ||
    [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());

  function* everything(root) {
    for (const element of root.querySelectorAll("*")) {
      yield element;
      if (element.shadowRoot) yield* everything(element.shadowRoot);
    }
  }

  function isSeen(element) {
    const box = element.getBoundingClientRect();
    // Text for screen readers alone is clipped to one pixel.
    return box.width > 1 && box.height > 1 && element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
  }

  function selectorOf(element) {
    if (element.id) return `#${CSS.escape(element.id)}`;
    const parent = parentOf(element);
    if (!parent || element === document.body) return element.localName;
    let place = 1;
    for (let other = element; (other = other.previousElementSibling); ) place += 1;
    return `${selectorOf(parent)} > ${element.localName}:nth-child(${place})`;
  }

  // Only what is painted: the colour of a border that has no width is no choice of the designer's.
  function paint(element) {
    const style = getComputedStyle(element);
    const names = ["background-color", "background-image", "opacity", "box-shadow", "text-decoration-line"];
    names.push("outline-style");
    if (!["none", "auto"].includes(style.outlineStyle)) names.push("outline-width", "outline-color");
    for (const side of SIDES) {
      if (parseFloat(style.getPropertyValue(`border-${side}-width`))) {
        names.push(`border-${side}-width`, `border-${side}-color`);
      }
    }
    return pick(style, hasText(element) ? [...names, "color", "font-size", "font-weight"] : names);
  }

  function layout(element) {
    // The typed map keeps `auto` and percentages, which getComputedStyle turns into pixels.
    const typed = element.computedStyleMap();
    const names = [...SIDES.flatMap((side) => [`padding-${side}`, `margin-${side}`]), "row-gap", "column-gap"];
    const found = Object.fromEntries(names.map((name) => [name, String(typed.get(name))]));
    // WCAG sets no size for a link within a sentence.
    if (!(getComputedStyle(element).display === "inline" && hasText(parentOf(element)))) {
      const box = element.getBoundingClientRect();
      Object.assign(found, { width: `${box.width}px`, height: `${box.height}px` });
    }
    return found;
  }

  const probe = document.documentElement.appendChild(document.createElement("div"));
  probe.style.cssText = "background-color: Canvas !important";
  const canvas = pick(getComputedStyle(probe), ["background-color"]);
  probe.remove();

  function backdrop(element) {
    const layers = [];
    for (let behind = parentOf(element); behind; behind = parentOf(behind)) {
      layers.push(pick(getComputedStyle(behind), ["background-color", "background-image", "opacity"]));
    }
    const clear = (layer) => Object.values(layer).join() === "rgba(0, 0, 0, 0),none,1";
    return [...layers.filter((layer) => !clear(layer)), canvas];
  }

  function statesOf(element) {
    const shown = { disabled: ":disabled, [aria-disabled=true]", loading: "[aria-busy=true]", error: "[aria-invalid=true]" };
    const states = Object.keys(shown).filter((state) => element.matches(shown[state]));
    states.push(...(element.dataset.state?.split(/\s+/) ?? []));
    return states.length ? states : ["default"];
  }

  const motion = (element) => pick(getComputedStyle(element), MOTION);
  const moves = (element) => getComputedStyle(element).animationName !== "none";
  const isBox = (element) => getComputedStyle(element).backgroundColor !== "rgba(0, 0, 0, 0)";
  const elements = [...everything(document)].filter(
    (element) =>
      element instanceof HTMLElement &&
      parentOf(element) &&
      (element.matches(`${CONTROLS}, [data-component]`) || hasText(element) || isBox(element) || moves(element)) &&
      isSeen(element),
  );
  const settle = () => document.getAnimations().forEach((one) => one instanceof CSSTransition && one.finish());

  return {
    count: elements.length,
    elements: elements.slice(0, limit),
    describe() {
      return this.elements.map((element) => ({
        name: element.dataset.component ?? selectorOf(element).split(" > ").slice(-2).join(" > "),
        anonymous: !element.dataset.component,
        kind: element.dataset.kind ?? (element.matches(CONTROLS) ? "interactive" : ""),
        selector: selectorOf(element),
        states: statesOf(element),
        disabled: Boolean(element.closest(":disabled, [aria-disabled=true]")),
        styles: { ...paint(element), ...layout(element), ...motion(element) },
        backdrop: backdrop(element),
      }));
    },
    calm() {
      return this.elements.map(motion);
    },
    focused() {
      return this.elements.map((element) => {
        if (!element.matches(CONTROLS)) return {};
        element.focus({ focusVisible: true, preventScroll: true });
        settle();
        const found = element.matches(":focus-visible") ? paint(element) : null;
        element.blur();
        return found;
      });
    },
    looks(index) {
      settle();
      const style = getComputedStyle(this.elements[index]);
      return JSON.stringify([paint(this.elements[index]), style.transform, style.translate, style.scale, style.filter]);
    },
  };
};
