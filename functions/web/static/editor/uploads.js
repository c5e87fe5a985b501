// An editor's files: picked, pasted or dropped, each uploaded at once.

import { Refusal } from "../lib/api.js";
import { chip } from "./chips.js";
import { all, make, one, when } from "../lib/dom.js";
import { forgetFile, keepFile, uploaded } from "../sending/files.js";

const progress = new Map();

export class Uploads {
  // By a file's id: why its upload failed, or nothing while it runs.
  #problems = new Map();

  constructor(editor) {
    this.editor = editor;
    const { element } = editor;
    const input = one('[type="file"]', element);
    const take = (event, files) => {
      if (!files.length) return;
      event.preventDefault();
      this.#change([...this.#files, ...[...files].map(keepFile)]);
    };
    input.addEventListener("change", (event) => {
      take(event, [...input.files]);
      input.value = "";
    });
    // Text from a spreadsheet comes with a picture of itself. The text is what was meant.
    element.addEventListener("paste", (event) => event.clipboardData.getData("text/plain") || take(event, event.clipboardData.files));
    element.addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
    element.addEventListener("drop", (event) => take(event, event.dataTransfer.files));
  }

  get #files() {
    return this.editor.draft.content.attachments;
  }

  requireNoneFailed() {
    const failed = this.#files.find((each) => !each.file_id && this.#problems.get(each.id));
    if (failed) throw new Refusal({ message: `“${failed.name}” is not uploaded. Try it again or remove it.` });
  }

  // Also takes up those that were still uploading when the draft was left.
  chips() {
    return this.#files.map((each, index) => {
      if (!each.file_id && !this.#problems.has(each.id)) this.#upload(each);
      const remove = () => {
        forgetFile(each);
        this.editor.text.focus();
        this.#change(this.#files.toSpliced(index, 1));
      };
      return chip(each.name, remove, ...(each.file_id ? [] : this.#stateOf(each)));
    });
  }

  #stateOf({ id, name }) {
    const retry = () => {
      this.#problems.delete(id);
      this.editor.show();
    };
    if (this.#problems.get(id)) return [make("small", { className: "danger", role: "alert" }, this.#problems.get(id)), make("button", { type: "button", onclick: retry }, "Try again")];
    const bar = make("progress", { value: progress.get(id) ?? 0, ariaLabel: `Uploading ${name}` });
    bar.dataset.upload = id;
    return [bar];
  }

  #change(attachments) {
    this.editor.draft.change({ attachments });
    this.editor.changed();
  }

  async #upload(file) {
    this.#problems.set(file.id, "");
    try {
      const done = { ...file, file_id: await uploaded(file) };
      if (this.#files.some(({ id }) => id === file.id)) this.editor.draft.change({ attachments: this.#files.map((each) => (each.id === file.id ? done : each)) });
      this.#problems.delete(file.id);
    } catch (error) {
      this.#problems.set(file.id, error.message);
      this.editor.show();
    }
  }
}

when("uploading", ({ id, done }) => {
  progress.set(id, done);
  for (const bar of all(`progress[data-upload="${id}"]`)) bar.value = done;
});
