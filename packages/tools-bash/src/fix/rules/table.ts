import type { Rule } from "../change.ts";
import * as bashisms from "./bashisms.ts";
import * as commands from "./commands.ts";
import * as conditions from "./conditions.ts";
import * as declarations from "./declarations.ts";
import * as quoting from "./quoting.ts";
import * as words from "./words.ts";

/** The rules by ShellCheck code. A rule replaces ShellCheck's own fix. */
const RULES: readonly (readonly [codes: readonly number[], rule: Rule])[] = [
  [[2046, 2086, 2231, 2248], quoting.quoteExpansion],
  [[2070], quoting.quoteTestedValue],
  [[2048, 2068], quoting.quoteArguments],
  [[2053, 2254, 2295], words.quoteInPattern],
  [[2060, 2061, 2062, 2125], words.quoteForProgram],
  [[2223], words.quoteDefault],
  [[2124, 2145], words.joinArguments],
  [[1083], words.quoteBraces],
  [[2006], words.replaceBackticks],
  [[2166], conditions.splitTest],
  [[3010], conditions.replaceDoubleBrackets],
  [[3014], conditions.replaceDoubleEquals],
  [[2268], conditions.dropComparisonPrefix],
  [[2236, 2237], conditions.dropNegation],
  [[2155], declarations.splitDeclaration],
  [[3043], declarations.dropLocal],
  [[3044], declarations.replaceDeclare],
  [[2034], declarations.nameUnused],
  [[1007], declarations.showEmptyValue],
  [[2209], declarations.quoteCommandName],
  [[3024], declarations.replaceAppend],
  [[2164], commands.guardChangeOfFolder],
  [[2162], commands.readRaw],
  [[2064], commands.deferTrap],
  [[2172, 3048, 3049], commands.nameSignals],
  [[2038], commands.separateNamesByNul],
  [[2045], commands.loopOverGlob],
  [[2188], commands.addEmptyCommand],
  [[2121], commands.markArguments],
  [[2115], commands.requireValue],
  [[2196, 2197], commands.replaceOldGrep],
  [[2004], commands.dropDollar],
  [[2112, 2113], bashisms.dropFunctionKeyword],
  [[3046, 3051], bashisms.replaceSource],
  [[3020, 3021], bashisms.splitRedirection],
  [[3029], bashisms.splitPipe],
  [[2028, 3036, 3037], bashisms.replaceEcho],
  [[3011], bashisms.replaceHereString],
  [[3006], bashisms.replaceArithmeticCommand],
  [[3005], bashisms.replaceCountingLoop],
  [[2007, 3007], bashisms.replaceOldArithmetic],
  [[3003], bashisms.replaceEscapedString],
  [[3009], bashisms.expandBraces],
  [[3028], bashisms.replaceBashVariable],
  [[3034], bashisms.replaceFileRead],
  [[3026], bashisms.replaceNegatedSet],
  [[3040], bashisms.dropPipefail],
];

/** Findings that cannot be fixed without knowing what the author meant. They are never sent to the model. */
const FOR_THE_AUTHOR: readonly (readonly [codes: readonly number[], reason: string])[] = [
  [[1090, 1091], "only a `# shellcheck source=` directive can say which file is meant"],
  [[2153, 2154], "only you can tell whether it is a typo, or set by another script or the environment"],
  [[2043, 2050, 2078, 2157, 2193, 2194, 2221, 2222, 2317], "the only fix is to remove code, or to know what was meant"],
  [[2119, 2120], "only you can tell whether the function should get arguments"],
  [[2010, 2011, 2012, 2044], "a glob or a loop would treat hidden files, order or an empty result differently"],
  [[2089, 2090, 2128, 2178, 2179, 2206, 2207], "the fix changes how the value is split, wherever it is used"],
  [[1078, 1079, 2016, 2027, 2140], "only you can tell which quotes are meant as part of the text"],
  [[2069, 2076, 2088, 2091, 2092, 2093, 2173, 2174, 2183, 2319, 2320], "the fix changes what the script does"],
  [[2148], "only you can tell which shell it is for"],
  [[3030, 3053, 3054, 3055, 3056], "sh has no arrays or indirect names, so the script needs another design"],
  [[3001], "a pipe or a temporary file changes which variables and statuses the script sees"],
  [[3047], "sh has no such trap"],
];

export function ruleFor(code: number): Rule | undefined {
  const reason = FOR_THE_AUTHOR.find(([codes]) => codes.includes(code))?.[1];
  return reason ? () => reason : RULES.find(([codes]) => codes.includes(code))?.[1];
}

/** Whether a finding, made with the shell set to sh, is about something that only bash does. */
export function isBashism(code: number): boolean {
  return (code >= 3000 && code < 4000) || [2028, 2039, 2112, 2113, 2127].includes(code);
}
