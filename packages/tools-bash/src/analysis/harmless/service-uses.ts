import type { HarmlessUse } from "./harmless-use.ts";

/** A template of these fields shows no container's command, labels or environment. */
const DOCKER_FORMAT =
  /^(?!json$)([^{]|\{\{ ?\.(ID|Names?|Image|Status|State|Ports|Size|RunningFor|CreatedAt|CreatedSince|Repository|Tag|Driver|CPUPerc|MemUsage|MemPerc) ?\}\})*$/;
const KUBERNETES_KIND = `(all|po|pods?|no|nodes?|ns|namespaces?|svc|services?|deploy|deployments?|rs|replicasets?|sts
  |statefulsets?|ds|daemonsets?|jobs?|cj|cronjobs?|ing|ingress(es)?|ep|endpoints|ev|events?|pvc?|hpa|sc|cm|configmaps?
  |crds?)`.replace(/\s/g, "");

/** Services, their logs, containers and clusters. No option here chooses another host. */
export const SERVICE_USES: readonly HarmlessUse[] = [
  {
    commands: "journalctl",
    effect: "reads",
    options: `-NUM -aefkqrx -gopStuU= -bn[=] --system --user --no-pager --no-hostname --utc --all --follow --dmesg --quiet
      --reverse --catalog --pager-end --list-boots --disk-usage --boot[=] --lines[=] --unit= --user-unit= --identifier=
      --priority= --facility= --grep= --since= --until= --output=`,
    // The fuller forms hold each process's arguments.
    values: { "-o --output": /^(short[\w-]*|cat|with-unit)$/ },
    operands: "text",
    pattern: /^((\d+|all|\+|[A-Z_]+=[^ ]*)( |$))*$/,
  },
  {
    commands: "systemctl status",
    effect: "reads",
    options: "-l -n= --user --system --no-pager --full --lines=",
    operands: "text",
    // Without the name of a service, it lists the arguments of every process.
    pattern: /^(?!.*(\.slice|\.scope|user@))([a-zA-Z][\w@:.-]*( |$))+$/,
  },
  {
    commands: `systemctl is-active, systemctl is-enabled, systemctl is-failed, systemctl is-system-running,
      systemctl list-units, systemctl list-unit-files, systemctl list-timers, systemctl list-sockets,
      systemctl list-dependencies, systemctl list-jobs, systemctl get-default`,
    effect: "reads",
    options: "-alq -t= --user --system --no-pager --no-legend --plain --all --full --quiet --failed --type= --state=",
    operands: "text",
  },
  {
    commands: "systemctl --failed",
    effect: "reads",
    options: "--user --no-pager --no-legend --plain",
    operands: "none",
  },
  {
    commands: "systemd-analyze blame, systemd-analyze time, loginctl list-sessions, loginctl list-users",
    effect: "reads",
    options: "--no-pager",
    operands: "none",
    partial: true,
  },
  {
    commands: `docker ps, docker container ls, docker images, docker image ls, docker volume ls, docker network ls,
      podman ps, podman images`,
    effect: "reads",
    options: "-alqs -fn= --all --latest --quiet --size --digests --filter= --last= --format=",
    values: { "--format": DOCKER_FORMAT },
    operands: "text",
  },
  {
    commands: "docker logs, docker container logs",
    effect: "reads",
    options: "-ft -n= --follow --timestamps --tail= --since= --until=",
    operands: "text",
  },
  {
    commands: "podman logs",
    effect: "reads",
    options: "-ft --follow --timestamps --tail= --since= --until=",
    operands: "text",
  },
  {
    commands: "docker stats, podman stats",
    effect: "reads",
    options: "-a --all --no-stream --format=",
    values: { "--format": DOCKER_FORMAT },
    operands: "text",
  },
  { commands: "docker version, docker system df, docker port", effect: "reads", operands: "text" },
  {
    commands: "kubectl get",
    effect: "reads",
    options: `-Aw -lLno= --all-namespaces --no-headers --show-labels --watch --namespace= --selector= --field-selector=
      --sort-by= --output=`,
    // A whole object holds its environment.
    values: { "-o --output": /^=?(wide|name)$/ },
    operands: "text",
    pattern: new RegExp(`^${KUBERNETES_KIND}((,${KUBERNETES_KIND})*|/[\\w.-]+)( [\\w.-]+)*$`),
  },
  {
    commands: "kubectl logs",
    effect: "reads",
    options: `-fp -cln= --follow --previous --timestamps --prefix --all-containers --container= --selector= --namespace=
      --tail= --since= --since-time=`,
    operands: "text",
  },
  {
    commands: "kubectl top",
    effect: "reads",
    options: "-A -ln= --all-namespaces --containers --no-headers --namespace= --selector= --sort-by=",
    operands: "text",
  },
  { commands: "kubectl config current-context, kubectl config get-contexts", effect: "reads", operands: "none" },
];
