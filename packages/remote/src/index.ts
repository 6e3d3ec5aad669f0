export { pinTarget } from "./pin-target.ts";
export { RemoteError, type RemoteErrorCode } from "./remote-error.ts";
export { openRemote, type RemoteOptions } from "./remote-workspace.ts";
export { containerTarget, podTarget, sshTarget, type Target } from "./targets.ts";
