import { expect, test } from "vitest";
import { needsScreen } from "../src/tools/screen-programs.ts";

test.for(["top", "htop -u www", "sudo vim /etc/hosts", "watch -n1 'df | tail'", "sudo crontab -u www -e"])(
  "%s needs the screen",
  (command) => expect(needsScreen(command)).toBe(true),
);

test.for(["top -bn1", "top | head", "vim --version", "vim -c wq a", "crontab -l", "topgrade", "cd x; vi a"])(
  "%s runs as any other command",
  (command) => expect(needsScreen(command)).toBe(false),
);
