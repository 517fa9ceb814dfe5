// The edit of one cell. The book's own source is not kept, so a later edition's will show.

import { button } from "../dom.js";
import { unkeptWarning } from "../fields/form.js";
import { progress } from "../store/progress.js";
import { draftsOf, holding, typedOver } from "../store/records.js";

export function keptEdit(key, source, field, onChange) {
  const swap = button("Earlier edit", () => {
    const [kept, ...others] = draftsOf(progress.get(key));
    turnTo([...others, kept]);
    field.input.focus();
  });
  const warning = unkeptWarning();
  let seen;

  function save([{ text }, ...others]) {
    seen = text === source ? undefined : text;
    const rest = others.filter((other) => other.text !== source && other.text !== text);
    progress.saveDrafts({ [key]: holding([{ text: seen }, ...rest]) });
  }

  function turnTo(drafts) {
    field.set(drafts[0].text ?? source);
    save(drafts);
  }

  function show(isBehind) {
    const { draft, others, edited } = progress.get(key);
    if (isBehind) field.set((seen = draft) ?? source);
    swap.hidden = !others?.length;
    warning.hidden = progress.isKept() || !edited;
    onChange();
  }

  field.input.addEventListener("input", () =>
    save(typedOver(progress.get(key), seen, { text: field.input.value })),
  );
  progress.watch((changed, isRemote) => {
    if (changed === key || changed === null) show(isRemote);
  });
  return {
    swap,
    warning,
    restore: () => show(true),
    putAside() {
      if (field.input.value !== source) turnTo([{ text: source }, ...draftsOf(progress.get(key))]);
    },
  };
}
