import { byName } from "./call.ts";

/** What a program changes besides the files that its arguments name. */
export interface OtherEffects {
  /** The arguments with which it changes nothing, joined by spaces. */
  reads?: RegExp;
  /** The arguments with which it only runs the project's own script, as `make` does. */
  scripts?: RegExp;
  /** Whether it also changes files whose paths cannot be known. */
  files?: true;
}

/** The programs that change services, packages, processes, accounts, disks, the network or other machines. */
export const OTHER_EFFECTS: ReadonlyMap<string, OtherEffects> = byName<OtherEffects>({
  "kill pkill killall renice reboot shutdown poweroff halt logger wall mail sendmail at": { reads: /^-[0l]( |$)/ },
  "systemctl service rc-service rc-update launchctl supervisorctl timedatectl hostnamectl loginctl": {
    reads: /^(-\S+ )*(status|show|cat|list[\w-]*|is-[\w-]+)( |$)|^\S+ status$|^$/,
  },
  "nginx apachectl apache2ctl sshd": { reads: /^(-[tTvV]|configtest)( |$)/ },
  "apt apt-get aptitude dpkg dnf yum zypper apk pacman rpm snap flatpak brew": {
    reads: /^(list|search|show|info|policy|-q[a-z]*|-Q[a-z]*|-[lLsS]|--list)( |$)(?!.*--output)/,
    files: true,
  },
  "pip pipx npm pnpm yarn gem": {
    reads: /^(list|ls|show|view|freeze|outdated|-v|-V)( |$)/,
    scripts: /^(test|run|start|exec)( |$)/,
    files: true,
  },
  "useradd userdel usermod adduser deluser groupadd groupdel groupmod passwd chpasswd chsh": { files: true },
  crontab: { reads: /^(-u \S+ )?-l( -u \S+)?$/ },
  "mount umount swapon swapoff modprobe rmmod insmod losetup": { reads: /^(-l|--show)?$/ },
  "mkfs mkswap fdisk sfdisk parted wipefs lvcreate lvremove lvextend resize2fs": { reads: /^-l( |$)/, files: true },
  sysctl: { reads: /^(-[an] ?)?[\w. /]*$/ },
  "iptables ip6tables nft ufw firewall-cmd": { reads: /(^| )(-[nv]*[LS][nv]*|list|status|--list-\S+|--state)( |$)/ },
  "ip ifconfig route nmcli ethtool hostname date journalctl dmesg": {},
  "setfacl chattr setfattr setcap chcon restorecon": {},
  "ssh nc ncat telnet redis-cli psql mysql": {},
  "docker podman kubectl helm": {
    reads: /^((container|image|compose) )?(ps|ls|list|logs|inspect|images|info|get|describe|status|top|version)( |$)/,
    files: true,
  },
  "terraform ansible ansible-playbook aws gcloud az gh": { files: true },
});
