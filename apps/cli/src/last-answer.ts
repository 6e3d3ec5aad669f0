export { answerOf, lastAnswerIn } from "./turns.ts";
