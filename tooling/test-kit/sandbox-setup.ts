import { beforeEach } from "vitest";
import { needsPrograms } from "./programs.ts";

beforeEach((context) => needsPrograms(context, "bwrap"));
