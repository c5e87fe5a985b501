// Saving a thread as Markdown.

import { define } from "../lib/actions.js";
import { query } from "../lib/api.js";
import { make } from "../lib/dom.js";

const KEPT_FOR = 60_000;

define({
  async download(button) {
    const { thread } = button.closest(".thread").dataset;
    const parts = [];
    let cursor;
    do {
      const page = await query(`/api/threads/${thread}/markdown`, { cursor });
      parts.push(page.markdown);
      cursor = page.next_cursor;
    } while (cursor);
    const href = URL.createObjectURL(new Blob(parts, { type: "text/markdown;charset=utf-8" }));
    make("a", { href, download: `${thread}.md` }).click();
    setTimeout(() => URL.revokeObjectURL(href), KEPT_FOR);
  },
});
