const INTENT = /\b(?:let me|let['’]s|I['’]ll|I will|I(?:['’]m| am) (?:now )?going to|I (?:now )?(?:need|have) to)\b/i;
const ACTION = new RegExp(
  `${INTENT.source}(?: (?:now|first|then|next|also|just|quickly|go ahead and|try to|proceed to|start by))* ` +
    "(?:add|apply|chang|check|commit|correct|creat|delet|do|edit|examin|execut|find|fix|inspect|lint|list|look|mak|modif|" +
    "open|read|remov|replac|rewrit|run|sav|search|see|tak|test|try|updat|us|verif|writ)(?:e|y|ing|ning)?\\b",
  "i",
);
/** Words that make the sentence an offer, or a promise for later, and not the next step. */
const DEFERRED = /\b(?:if|once|when|whenever|after you|unless|know|next time|from now on|in (?:the )?future)\b|\?/i;

/** Whether a reply ends by saying what the model is about to do. The cues are English. */
export function announcesStep(reply: string): boolean {
  const sentences = reply
    .slice(-400)
    .trim()
    .split(/\n+|(?<=[.!?])\s+/);
  const last = sentences.at(-1) ?? "";
  if (!INTENT.test(last)) return false;
  if (last.endsWith(":")) return true;
  return ACTION.test(last) && !DEFERRED.test(last.replace(/\b(see|check) (if|when)\b/gi, "")) && !/:\s+\S/.test(last);
}
