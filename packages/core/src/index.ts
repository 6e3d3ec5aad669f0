export { untilAborted } from "./abort.ts";
export { askAside } from "./agent/ask-model.ts";
export { Conversation, type ConversationOptions, type SendOptions } from "./agent/conversation.ts";
export { eventStream } from "./agent/event-stream.ts";
export { type AgentEvent, type Denial, type TurnEnd, TurnError, type TurnErrorCode } from "./agent/events.ts";
export { type AnswerCheck, type Objection, runLoop } from "./agent/loop.ts";
export { callAside, callAsModel, showStep } from "./agent/run-calls.ts";
export { type Steering, takeMessages } from "./agent/steering.ts";
export type { Answer, FinishedCall, Load, PlannedCall, Strategy, Turn, Workflow } from "./agent/turn.ts";
export { isSmallWindow } from "./context/budget.ts";
export { roomBesideTask } from "./context/compact.ts";
export { isContext } from "./context/surroundings.ts";
export { clipToTokens, estimatePrompt, estimateTokens, withinTokens } from "./context/tokens.ts";
export { isRecord, tryJson } from "./json.ts";
export type * from "./model/chat-model.ts";
export { collectReply, type Reply } from "./model/collect.ts";
export { CallReader } from "./model/dialects/call-reader.ts";
export type { TaggedDialect } from "./model/dialects/dialect.ts";
export { HERMES } from "./model/dialects/hermes.ts";
export { BARE_LLAMA } from "./model/dialects/llama.ts";
export { TAGGED_DIALECTS } from "./model/dialects/table.ts";
export { inTemplateOrder } from "./model/message-order.ts";
export { ModelError, type ModelErrorCode, type ModelErrorDetails } from "./model/model-error.ts";
export { withCallRescue } from "./model/rescue/index.ts";
export { withCallsAsText, withToolsAsText } from "./model/tools-as-text.ts";
export type { ApprovalRequest, Approver, Decision, RuleSpan } from "./permissions/approval.ts";
export { holdsCredentials, isCredentialFile } from "./permissions/credential-files.ts";
export { type DeniedPath, deniedPaths, denyReading, denyRuleOf } from "./permissions/denied-reading.ts";
export { type CallGuard, deniedBy, type Prohibition } from "./permissions/guard.ts";
export { planRead, readPlan } from "./permissions/plan-read.ts";
export { lookAt, MAX_KEY_FILE_BYTES, ReadPolicy, type ReadRestriction, readRule } from "./permissions/read-policy.ts";
export { canBeSaved, LOOKING, type Rule, RuleBook, type RuleBookOptions, typedOnly } from "./permissions/rule-book.ts";
export { isRuleOf, type RuleKind, splitRule } from "./permissions/rule-text.ts";
export { secretIn, withoutSecrets } from "./permissions/secret-text.ts";
export { writeScope, writeScopes } from "./permissions/write-scope.ts";
export type * from "./sessions/entries.ts";
export { SessionError, type SessionErrorCode } from "./sessions/session-error.ts";
export type { Session } from "./sessions/session-file.ts";
export { SessionStore, type SessionStoreOptions, type SessionSummary } from "./sessions/store.ts";
export { TaskQueue } from "./task-queue.ts";
export { type CodeBlock, codeBlocks, mainCode } from "./text/code-blocks.ts";
export {
  decodeEnd,
  decoderFor,
  decodeStart,
  decodeText,
  fromByteString,
  hasBom,
  looksBinary,
  toByteString,
  unfinishedBytes,
} from "./text/decode.ts";
export { counted, describeDiskSize, printable, singleQuoted } from "./text/display.ts";
export { keywords, rank } from "./text/keywords.ts";
export { MAX_OUTPUT_BYTES, OutputCapture } from "./text/output-capture.ts";
export { clipMiddle, plainText, startOf } from "./text/plain-text.ts";
export { diffHunks, type Hunk, printDiff, unifiedDiff } from "./text/unified-diff.ts";
export { fullyVisible, oneLine, visible } from "./text/visible.ts";
export { strayEntities, strayLineBreaks } from "./tools/garbled-shell.ts";
export {
  type CallOptions,
  type ToolInvocation,
  type ToolMiddleware,
  ToolRegistry,
  type ToolRegistryOptions,
} from "./tools/registry.ts";
export { inputSchema, outputSchema, toolSpec } from "./tools/schemas.ts";
export { structuredText } from "./tools/structured-text.ts";
export * from "./tools/tool.ts";
export { type FileVersion, type Resource, ToolState } from "./tools/tool-state.ts";
export { writeAtomically } from "./workspace/atomic-write.ts";
export { batched } from "./workspace/batched.ts";
export { tryLock } from "./workspace/claim-lock.ts";
export { describeError, errorCode, fallBackTo, fileError, isLinkFailure } from "./workspace/file-errors.ts";
export type * from "./workspace/files.ts";
export { hostSystem, isAlive } from "./workspace/host/index.ts";
export { readProcessStat } from "./workspace/host/linux.ts";
export { SYSTEM_PATH, systemEnvironment } from "./workspace/host/posix.ts";
export type * from "./workspace/host/system.ts";
export { windowsProgram } from "./workspace/host/windows.ts";
export { gitBashOf, gitBashProgram, spawnArguments } from "./workspace/host/windows-git-bash.ts";
export { fromGitBash, type GitBash, toGitBash } from "./workspace/host/windows-paths.ts";
export { HostWorkspace, type HostWorkspaceOptions } from "./workspace/host-workspace.ts";
export { IgnoreRules } from "./workspace/ignore-rules.ts";
export { checkExpected, inspectFile } from "./workspace/inspect-file.ts";
export { type InstalledPrograms, installedPrograms } from "./workspace/installed-programs.ts";
export {
  findProgram,
  findProjectRoot,
  homeFolder,
  isInside,
  parentsOf,
  readBytes,
  repositoriesAmong,
  resolvePath,
  statAll,
} from "./workspace/lookups.ts";
export { pathFromBytes, pathToBytes } from "./workspace/path-bytes.ts";
export type * from "./workspace/pipes.ts";
export { makeTemporaryFolder } from "./workspace/temporary-folder.ts";
export type * from "./workspace/workspace.ts";
export { withWriteLock } from "./workspace/write-lock.ts";
