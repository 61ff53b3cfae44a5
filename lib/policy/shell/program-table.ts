// What is known about programs, as data. `programs.ts` compiles it.

/**
 * Options are separated by spaces, and the spellings of one option by `|`. A final `=` means that the option takes a
 * value, and a final `?` that it takes one only in the same word, as in `-i.bak`.
 */
type OptionList = string;

export interface ProgramEntry {
  /** Options with no effect of their own. Unless `isComplete`, one that is not listed counts as such too. */
  options?: OptionList;
  /** Options that create, change or delete something. */
  write?: OptionList;
  /** Options that name a program to run, or load code or settings that can. */
  execute?: OptionList;
  /** Any other option makes the rest of the arguments unreadable. */
  isComplete?: true;
  /**
   * `clusters`, the default, is getopt's: `-uf` is `-u -f`, and a long option may be abbreviated. `words` has no
   * clusters, as in `-delete`. `tar` also reads a first word with no dash as a cluster. `cmdlet` is PowerShell's.
   */
  syntax?: "clusters" | "words" | "tar" | "cmdlet";
  /** By name. A subcommand does not inherit the options that precede it. */
  subcommands?: Record<string, ProgramEntry>;
  /** The effect of any operand from this index on, as with the output file of `uniq IN OUT`. */
  operandEffect?: { fromIndex: number; effect: "write" | "execute" };
  /** The option that an operand with this prefix implies, as in `git push origin +main`. */
  operandOption?: { prefix: string; option: string };
  /** The language of the first operand, or of the values of `option`. */
  script?: { language: "sed" | "awk"; option: string };
  /** How the program runs other commands; see `wrappers.ts`. */
  runs?: "operands" | "xargs" | "find" | "bash" | "eval" | "file" | "pwsh" | "powershell" | "process" | "unknown";
  /** With `runs: "operands"`: how many operands precede the command. */
  skippedOperands?: number;
  /** With `runs: "operands"`: given no command, it starts a shell. */
  isInteractive?: true;
}

function defineWrapper(options: OptionList, rest?: ProgramEntry): ProgramEntry {
  return { options, isComplete: true, runs: "operands", ...rest };
}

const GIT_DIFF: ProgramEntry = {
  options: "-p|--patch -s -w -b -a|--text -z -R --stat? --oneline --cached --staged --name-only -S= -G= -n= --grep=",
  write: "--output=",
  execute: "--ext-diff --textconv",
};
const GIT_FETCH: ProgramEntry = {
  options: "-f|--force -p|--prune -t|--tags -q|--quiet -v|--verbose --all",
  execute: "--upload-pack= --exec=",
};
const DOCKER_REMOVE: ProgramEntry = { options: "-f|--force -v|--volumes -a|--all" };

/** Each key lists the names of one program. Cmdlets are in lower case. */
export const PROGRAM_TABLE: Record<string, ProgramEntry> = {
  // Wrappers
  sudo: defineWrapper("-A -b -E -H -k -n -P -S -C= -D= -g= -h= -p= -R= -r= -T= -t= -U= -u="),
  doas: defineWrapper("-n -u="),
  env: defineWrapper("-i -v -0 -u= -C="),
  command: defineWrapper("-p -v -V"),
  "builtin nohup busybox": defineWrapper(""),
  exec: defineWrapper("-c -l -a="),
  setsid: defineWrapper("-c -f -w"),
  time: defineWrapper("-p -v -f=", { write: "-o=" }),
  nice: defineWrapper("-n="),
  ionice: defineWrapper("-t -c= -n="),
  stdbuf: defineWrapper("-i= -o= -e="),
  timeout: defineWrapper("-v -k= -s=", { skippedOperands: 1 }),
  chroot: defineWrapper("", { skippedOperands: 1, isInteractive: true }),
  pkexec: defineWrapper("", { isInteractive: true }),
  caffeinate: defineWrapper("-d -i -m -s -u -t= -w="),
  taskset: defineWrapper("-a -c", { skippedOperands: 1 }),
  chrt: defineWrapper("-b -f -i -o -r", { skippedOperands: 1 }),
  xargs: defineWrapper("-0 -r -t -p -x -a= -d= -E= -I= -L= -n= -P= -s=", { runs: "xargs" }),
  "sh bash dash zsh ksh mksh ash": { runs: "bash" },
  "eval invoke-expression": { runs: "eval" },
  "source .": { runs: "file" },
  pwsh: { runs: "pwsh" },
  powershell: { runs: "powershell" },
  "start-process": { runs: "process" },
  "su runuser sg setpriv unshare nsenter systemd-run watch flock parallel strace script trap alias fish csh tcsh": {
    runs: "unknown",
  },
  "cmd wsl runas gsudo add-type set-alias new-alias import-alias invoke-command invoke-history invoke-item": {
    runs: "unknown",
  },
  "start-job start-threadjob invoke-cimmethod invoke-wmimethod": { runs: "unknown" },

  // Files and text
  "find gfind": {
    syntax: "words",
    options: "-name= -iname= -path= -ipath= -regex= -iregex= -type= -maxdepth= -mindepth= -printf= -print -not -o -a",
    write: "-delete -fprint= -fprint0= -fprintf= -fls=",
    runs: "find",
  },
  "fd fdfind": {
    options: "-H|--hidden -I|--no-ignore -e|--extension= -t|--type= -d|--max-depth= -E|--exclude=",
    execute: "-x|--exec= -X|--exec-batch=",
  },
  rg: {
    options: "-n -i -l -w -F -e|--regexp= -g|--glob= -t|--type= -A= -B= -C= -m=",
    execute: "--pre= --hostname-bin=",
  },
  "ag ack": { execute: "--pager= --output= --ackrc=" },
  "sed gsed": {
    options:
      "-n|--quiet|--silent -E|-r|--regexp-extended -s|--separate -u|--unbuffered -z|--null-data -e|--expression= --posix --debug --sandbox --follow-symlinks --help --version",
    write: "-i|-I|--in-place?",
    execute: "-f|--file=",
    isComplete: true,
    script: { language: "sed", option: "-e" },
  },
  "awk gawk mawk nawk": {
    options: "-F|--field-separator= -v|--assign= -e|--source= --posix --csv --help --version",
    execute: "-f|--file= -E|--exec= -i|--include= -l|--load=",
    isComplete: true,
    script: { language: "awk", option: "-e" },
  },
  "sort gsort": {
    options: "-n -r -u -h -f -V -k|--key= -t|--field-separator= -S|--buffer-size=",
    write: "-o|--output= -T|--temporary-directory=",
    execute: "--compress-program=",
  },
  uniq: {
    options: "-c|--count -d|--repeated -u|--unique -i|--ignore-case -f|--skip-fields= -s|--skip-chars= -w=",
    operandEffect: { fromIndex: 1, effect: "write" },
  },
  xxd: { syntax: "words", options: "-l= -s= -c= -g= -p -r", operandEffect: { fromIndex: 1, effect: "write" } },
  "shuf iconv base64": { write: "-o|--output=" },
  split: { execute: "--filter=" },
  tree: { options: "-a -d -L= -I= -P=", write: "-o= -R" },
  file: { options: "-b -i -m=", write: "-C|--compile" },
  yq: { options: "-r -P -o= -p=", write: "-i|--inplace|--in-place -s|--split-exp= --split-exp-file=" },
  less: { write: "-o|--log-file= -O|--LOG-FILE=", execute: "-k|--lesskey-file= --lesskey-src= --lesskey-content=" },
  "bat batcat": { execute: "--pager=" },
  man: { options: "-k -f -w", execute: "-P|--pager= -H|--html? -C|--config-file=" },
  "tar gtar bsdtar": {
    syntax: "tar",
    options: "-t|--list -v|--verbose -z|--gzip -j -J -O|--to-stdout -f|--file= -C|--directory= --exclude=",
    write:
      "-x|--extract|--get -c|--create -r|--append -u|--update -A|--catenate|--concatenate --delete --remove-files --index-file= --volno-file= -g|--listed-incremental=",
    execute:
      "-I|--use-compress-program= --to-command= --checkpoint-action= -F|--info-script|--new-volume-script= --rsh-command= --rmt-command=",
  },
  zip: { execute: "-T|--test --unzip-command=", write: "-m|--move" },
  rsync: {
    options: "-a|--archive -r|--recursive -v|--verbose -z|--compress -n|--dry-run",
    write:
      "--delete|--del --delete-before --delete-during --delete-delay --delete-after --delete-excluded --delete-missing-args --remove-source-files",
    execute: "-e|--rsh= --rsync-path=",
  },
  rm: { options: "-r|-R|--recursive -f|--force -d|--dir -i -I -v|--verbose" },
  cp: { options: "-r|-R|--recursive -f|--force -a|--archive -p -n -i -v|--verbose -t= -S=" },
  mv: { options: "-f|--force -n -i -v|--verbose -t= -S=" },
  ln: { options: "-s|--symbolic -f|--force -n -v|--verbose -t= -S=" },
  "chmod chown chgrp": { options: "-R|--recursive -f -h -v|--verbose" },

  // System and network
  printf: { write: "-v=" },
  date: { options: "-u -R -I? -d|--date= -r= -f=", write: "-s|--set=" },
  hostname: { write: "-F|--file=", operandEffect: { fromIndex: 0, effect: "write" } },
  dmesg: { write: "-c|--read-clear -C|--clear -D|--console-off -E|--console-on -n|--console-level=" },
  journalctl: { write: "--vacuum-size= --vacuum-time= --vacuum-files= --rotate --flush --setup-keys --cursor-file=" },
  ss: { write: "-K|--kill -D|--diag=" },
  curl: {
    options:
      "-s|--silent -S|--show-error -L|--location -f|--fail -I|--head -i -v|--verbose -k|--insecure -H|--header= -X|--request= -d|--data= -u|--user= -m|--max-time= -A= --cookie=",
    write:
      "-o|--output= -O|--remote-name --remote-name-all -D|--dump-header= -c|--cookie-jar= -T|--upload-file= --trace= --trace-ascii= --stderr= --libcurl= --etag-save= --hsts= --alt-svc=",
    execute: "-K|--config=",
  },
  wget: { execute: "-e|--execute= --use-askpass= --config=" },

  // Toolchains
  git: {
    options:
      "-C= -P|--no-pager -p|--paginate --git-dir= --work-tree= --namespace= --bare --no-optional-locks --no-replace-objects --literal-pathspecs -v|--version -h|--help",
    execute: "-c= --config-env= --exec-path?",
    isComplete: true,
    subcommands: {
      "diff log show whatchanged shortlog rev-list reflog blame annotate diff-tree diff-index diff-files range-diff":
        GIT_DIFF,
      stash: { subcommands: { "show list": GIT_DIFF } },
      grep: { options: "-n -i -l -w -e= --text", execute: "-O|--open-files-in-pager? --textconv" },
      "cat-file": { execute: "--textconv --filters" },
      "fetch pull ls-remote": GIT_FETCH,
      clone: { options: "-b|--branch= --depth=", execute: "-u|--upload-pack= -c|--config= --template=" },
      archive: { write: "-o|--output=", execute: "--exec=" },
      push: {
        options:
          "-f|--force -u|--set-upstream -d|--delete -n|--dry-run -q|--quiet -v|--verbose -o|--push-option= --force-with-lease? --all --tags --mirror --no-verify --follow-tags --atomic --prune --porcelain --progress",
        operandOption: { prefix: "+", option: "-f" },
        execute: "--receive-pack|--exec=",
      },
      commit: { options: "-a|--all -n|--no-verify -s|--signoff -q|--quiet -m|--message= -F|--file= -S? --amend" },
      add: { options: "-A|--all -f|--force -u|--update -p|--patch -n|--dry-run -v|--verbose" },
      clean: { options: "-f|--force -d -x -X -n|--dry-run -q|--quiet -e|--exclude=" },
      "checkout switch": { options: "-q|--quiet -b= -c=", write: "-f|--force --discard-changes -B= -C=" },
      reset: { options: "-q|--quiet --soft --mixed", write: "--hard" },
      rebase: { options: "-i|--interactive --onto=", execute: "-x|--exec=" },
      branch: {
        options: "-a|--all -r|--remotes -v|--verbose -l|--list --show-current",
        write:
          "-d|--delete -D -m|--move -M -c|--copy -C -f|--force -u|--set-upstream-to= --unset-upstream --edit-description",
      },
      tag: { options: "-l|--list -n? -a|--annotate -m|--message=", write: "-d|--delete -f|--force" },
      config: {
        options: "--get --get-all --get-regexp -l|--list --global --local --system --show-origin -f|--file=",
        write: "--add --unset --unset-all --replace-all --rename-section --remove-section",
        execute: "-e|--edit",
        operandEffect: { fromIndex: 1, effect: "write" },
      },
      fsck: { write: "--lost-found" },
    },
  },
  go: {
    syntax: "words",
    subcommands: {
      "build test run vet list install": {
        syntax: "words",
        write: "-o=",
        execute: "-exec= -toolexec= -vettool=",
      },
      env: { syntax: "words", write: "-w -u" },
    },
  },
  gofmt: { syntax: "words", write: "-w" },
  cargo: { execute: "--config=", subcommands: { "build check test run clippy doc": { execute: "--config=" } } },
  make: { options: "-j? -n -s -k -C=", execute: "-E|--eval=" },
  "npm pnpm": { options: "-g|--global", execute: "--script-shell= --node-options=" },
  "docker podman": {
    subcommands: {
      "rm rmi": DOCKER_REMOVE,
      "container image volume network system": { subcommands: { "rm prune": DOCKER_REMOVE } },
    },
  },
  eslint: { write: "--fix -o|--output-file=" },
  prettier: { write: "-w|--write" },
  ruff: { write: "--fix --fix-only --add-noqa -o|--output-file=" },
  "java terraform tofu openssl xcodebuild": { syntax: "words" },

  // Cmdlets
  "foreach-object": { syntax: "cmdlet", execute: "-membername=", operandEffect: { fromIndex: 0, effect: "execute" } },
  "invoke-webrequest invoke-restmethod": { syntax: "cmdlet", write: "-outfile= -infile=" },
};
