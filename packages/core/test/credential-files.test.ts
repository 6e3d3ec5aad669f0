import { expect, it } from "vitest";
import { isCredentialFile } from "../src/index.ts";

it.for(
  `.env app/.env.local .env.production .ENV prod.env .env.bak .envrc id_rsa id_ed25519.old deploy_rsa tls/server.key
  site.pem .netrc _netrc /home/a/.npmrc .pgpass .git-credentials /home/a/.aws .aws/config .ssh/ .config/gcloud/a/b.db
  .docker/config.json .kube/config credentials.json secrets.yaml terraform.tfstate
  api.example.key .envrc.local #.env# .env.swp db_password.txt .envs/.production/db .SSH/Config C:\\Users\\a\\.ssh\\work`.split(
    /\s+/,
  ),
)("takes %s for a credential", (path) => {
  expect(isCredentialFile(path)).toBe(true);
});

it.for(
  `.env.example .env.local.sample .env.template example.env id_rsa.pub env.sh .environment .env/bin/python keys.txt
  monkey credentials.ts secrets.md my.aws/notes .docker/Dockerfile .config/ghostty/config /etc/passwd /
  secrets.py key.sh id_rsa_setup.sh .env.d.ts .env.example.json token.ts api_key.py reset-password src/secrets/index.ts`.split(
    /\s+/,
  ),
)("takes %s for an ordinary file", (path) => {
  expect(isCredentialFile(path)).toBe(false);
});
