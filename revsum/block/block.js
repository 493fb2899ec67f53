// <revsum-block product="ID">. It is empty, and takes no room, until there is text to show.
(() => {
  const blocks = new URL("..", document.currentScript.src);
  const styles = ["accent", "color", "background", "font"];

  class Block extends HTMLElement {
    static observedAttributes = ["product", ...styles];
    #root = this.attachShadow({ mode: "open" });
    #address;

    attributeChangedCallback() {
      // Attributes come one at a time, and one request serves them all.
      queueMicrotask(() => this.#load());
    }

    async #load() {
      // A browser would take the ids . and .. for folders. The server ignores the space.
      const id = encodeURIComponent(this.getAttribute("product") ?? "").replace(/^\.\.?$/, "$&%20");
      const given = styles.filter((name) => this.getAttribute(name));
      const query = new URLSearchParams(given.map((name) => [name, this.getAttribute(name)]));
      const address = `${blocks}${id}${given.length ? "?" : ""}${query}`;
      if (address === this.#address) return;
      this.#address = address;
      this.#root.replaceChildren();
      if (!id) return;

      const answer = await fetch(address, { credentials: "omit" });
      const html = await answer.text();
      if (address !== this.#address) return;
      // A page's security policy may forbid a style element, even in a document that is not shown.
      // This other element keeps its content as raw text too.
      const inert = html.replaceAll(/<(\/?)style>/g, "<$1noframes>");
      const page = new DOMParser().parseFromString(inert, "text/html");
      if (answer.status === 422) console.error(`revsum: ${page.title}`);
      const block = page.querySelector(".revsum");
      if (!block) return;
      const css = block.previousElementSibling.textContent;
      const sheet = new CSSStyleSheet();
      sheet.replaceSync(`${css} :host { display: block; } :host([hidden]) { display: none; }`);
      this.#root.adoptedStyleSheets = [sheet];
      this.#root.replaceChildren(block);
    }
  }

  if (!customElements.get("revsum-block")) customElements.define("revsum-block", Block);
})();
