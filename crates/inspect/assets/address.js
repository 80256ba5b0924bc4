// Where the reader is. All of it stands in the address, as in `#view=memory&step=12`, so Back and reload keep it.

/** Browsers refuse a flood of history changes, so of a quick run of moves only the first and the last are saved. */
const ADDRESS_DELAY_MS = 150;

const address = {
  /** `view`, `step`, `box`, `line`, `only`, `order` and `theme`. Each is a string, or missing. */
  place: {},

  start(show) {
    this.show = show;
    this.place = this.read();
    // `hashchange` comes a moment later, by when a delayed save could have undone the move.
    addEventListener("popstate", () => {
      // The theme is no part of the reader's way through the page, so Back leaves it alone.
      const { theme } = this.place;
      this.place = this.read();
      this.move({ theme });
      focusView();
    });
    show();
  },

  read: () => Object.fromEntries(new URLSearchParams(location.hash.slice(1))),

  format: (place) => `#${new URLSearchParams(Object.entries(place).filter(([, value]) => value !== undefined))}`,

  number(name) {
    return /^\d+$/.test(this.place[name]) ? Number(this.place[name]) : undefined;
  },

  /** A small move, which Back does not undo. */
  move(changes) {
    this.place = { ...this.place, ...changes };
    this.show();
    if (!this.pending) this.save();
    clearTimeout(this.pending);
    this.pending = setTimeout(() => {
      this.pending = undefined;
      this.save();
    }, ADDRESS_DELAY_MS);
  },

  /** A move that Back undoes. */
  visit(changes) {
    const target = this.format({ ...this.place, ...changes });
    if (target !== this.format(this.place)) {
      this.save();
      history.pushState(null, "", target);
    }
    this.move(changes);
  },

  save() {
    const hash = this.format(this.place);
    if (hash !== location.hash) history.replaceState(null, "", hash);
  },
};

/** A link to another place on the page. */
function link(changes, ...children) {
  const click = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    address.visit(changes);
    focusView();
  };
  return html("a", { href: address.format(changes), click }, children);
}

/** Hands the focus to the view, unless it is on something that is still there. */
function focusView(options) {
  const focused = document.activeElement;
  if (focused !== document.body && focused.offsetParent) return;
  find("main:not([hidden])[data-focus], main:not([hidden]) [data-focus]").focus({ preventScroll: true, ...options });
}
