// Bringing two versions of a draft together, from the one that both started with.

const nameOf = (answer) => `${answer.post_id}/${answer.key}`;
const said = (answer) => JSON.stringify([answer?.choices ?? [], answer?.text?.trim() ?? ""]);

export const joined = (...texts) => texts.filter((text) => text?.trim()).join("\n\n");
// There is one comment for each place.
export const placeKey = ({ post_id, key, file_id, path, line, end_line, removed, quote }) => JSON.stringify([post_id, key, file_id, path, line, end_line, removed, quote].map((each) => each || null));
const commentsOf = ({ comments = [] }) => new Map(comments.map((each) => [placeKey(each), each]));
const commented = (draft) => JSON.stringify([...commentsOf(draft)].map(([key, { text }]) => [key, text.trim()]).sort());

export const isSame = (one, other) => one.body === other.body && commented(one) === commented(other) && [one, other].every(({ answers }) => answers.every((answer) => said(find(one, answer)) === said(find(other, answer))));

const find = (draft, answer) => draft.answers.find((each) => nameOf(each) === nameOf(answer));

// Less than half of the old text is left, at its start and its end together.
export function isAnotherText(before, after) {
  const shared = (at) => [...Array(before.length).keys()].findIndex((index) => before.at(at(index)) !== after.at(at(index)));
  const kept = [shared((index) => index), shared((index) => -1 - index)];
  return !after.includes(before.trim()) && kept[0] + kept[1] < before.length / 2;
}

// Whichever side changed wins. Where both wrote, this device's words stay and the other's are returned as `other`.
export function merge(base, mine, theirs) {
  const other = [];
  const choose = (before, here, there) => {
    if (here === before) return there;
    if (there !== before && !here.includes(there.trim())) {
      if (!here.trim()) return there;
      other.push(there);
    }
    return here;
  };
  const body = choose(base.body, mine.body, theirs.body);
  const questions = new Map([...theirs.answers, ...mine.answers].map((each) => [nameOf(each), each]));
  const answers = [...questions.values()].map(({ post_id, key }) => {
    const [before, here, there] = [base, mine, theirs].map((draft) => ({ choices: [], ...find(draft, { post_id, key }) }));
    const choices = String(here.choices) === String(before.choices) ? there.choices : here.choices;
    return { post_id, key, choices, text: choose(before.text ?? "", here.text ?? "", there.text ?? "") };
  });
  const sides = [base, mine, theirs].map(commentsOf);
  const comments = [...new Map([...sides[1], ...sides[2]])].map(([key, comment]) => ({ ...comment, text: choose(...sides.map((side) => side.get(key)?.text ?? "")) }));
  return { body, comments: comments.filter((each) => each.text.trim()), answers: answers.filter((each) => each.choices.length || each.text.trim()), other: joined(...other) };
}
