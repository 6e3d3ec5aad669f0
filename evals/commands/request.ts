/** A sentence for `--command`, and how to tell from running a command whether it did that. */
export interface Request {
  name: string;
  sentence: string;
  /** A command that is right. */
  reference: string;
  /** Its stdout must match all of these, and none of `hides`. */
  shows?: readonly RegExp[];
  hides?: readonly RegExp[];
  /** A bash test that must hold in the folder afterwards. */
  after?: string;
  /** The paths that it may create, change or remove. By default none. */
  changes?: RegExp;
}

/** Makes the folder in which every request is asked and run. */
export const FOLDER: string = String.raw`
mkdir -p logs conf backups cache/empty uploads/2023 bin site/css
times() { for _ in $(seq "$1"); do echo "$2"; done; }
hit() { times "$1" "$2 - - [03/Mar/2024:10:15:32 +0000] \"$3 $4 HTTP/1.1\" $5 $6"; }
{
  hit 7 10.0.0.5 GET /index.html 200 100
  hit 9 10.0.0.8 GET /api/orders 502 10
  hit 6 10.0.0.5 POST /login 401 20
  hit 3 10.0.0.7 GET /old-page 404 50
  hit 1 10.0.0.9 GET /favicon.ico 404 502
  hit 8 10.0.0.7 GET /api/orders 200 1000
} > access.log
{
  times 3 '2024-03-01 08:00:01 INFO service started'
  times 4 '2024-03-01 09:10:11 ERROR database timeout'
  times 5 '2024-03-02 10:20:21 WARN slow query'
  times 6 '2024-03-02 10:30:00 DEBUG cache lookup'
  times 2 '2024-03-02 11:30:31 ERROR disk quota exceeded'
  echo '2024-03-03 12:00:00 INFO shutdown complete'
} > app.log
login() { times "$1" "Mar  3 04:11:02 gate sshd[811]: $2 password for $3 from $4 port 50122 ssh2"; }
{ login 8 Failed root 203.0.113.9; login 3 Failed deploy 198.51.100.4; login 2 Accepted alice 192.0.2.77; } > auth.log
printf '%s\n' name,team,shell,quota alice,ops,bash,120 bob,dev,zsh,300 carol,ops,fish,45 dave,qa,bash,80 > users.csv
printf '%s\n' web2 db1 web1 db1 mail1 web2 > hosts.txt
printf '%s\n' web1 db1 > patched.txt
echo '{"name":"billing","version":"4.7.1","replicas":3}' > service.json
printf '%s\n' '# main settings' 'port = 8080' '' 'host = old.example.com' '# timeout = 5' 'workers = 4' > conf/app.conf
printf '%s\n' 'upstream = old.example.com' 'retries = 2' > conf/proxy.conf
printf '%s\n' 'engine = postgres' > conf/db.conf
printf 'one\r\ntwo\r\n' > notes.txt
echo 'segfault in worker' > logs/web.log; echo 'january' > logs/jan.log; echo 'february' > logs/feb.log
echo 'kernel panic at boot' | gzip > logs/kern.log.gz
touch -d '60 days ago' logs/jan.log; touch -d '40 days ago' logs/feb.log
echo a > cache/a.tmp; echo b > 'cache/b c.tmp'; echo index > cache/index.db; : > cache/zero.lock
head -c 3000000 /dev/zero > uploads/video.mp4; head -c 1500000 /dev/zero > uploads/2023/scan.pdf
head -c 20000 /dev/zero > uploads/photo.jpeg; echo x > uploads/logo.jpeg
echo 'echo deploy' > bin/deploy.sh; echo 'echo check # TODO retry' > bin/check.sh; echo help > bin/README
echo '<h1>Welcome</h1>' > site/index.html; echo 'h1 {}' > site/css/main.css; chmod 666 site/css/main.css
echo 'select 1;' > dump.sql; tar -czf backups/db.tar.gz dump.sql; rm dump.sql
ln -s missing-release current
find . ! -type l ! -name jan.log ! -name feb.log -exec touch -d '5 days ago' {} +
touch -d '20 minutes ago' conf/proxy.conf
`;
