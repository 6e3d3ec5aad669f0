# What bash and zsh share: remembering the last failure, and in tmux its output.

# Prints the cursor's row, counted from the top of the scrollback; -1 if this shell's terminal is not the pane.
__gaia_bash_cursor_row() {
  local place
  place=$(command tmux display-message -p -t "${TMUX_PANE-}" '#{pane_tty} #{history_size}+#{cursor_y}' 2>/dev/null) || :
  if [[ $place == "${__gaia_bash_tty-} "* ]]; then echo "$((${place#* }))"; else echo -1; fi
}

# Prints the pane from the row $1 to the cursor: at most the last 200 rows.
__gaia_bash_rows_since() {
  local cursor scrolled limit rows
  IFS=' ' read -r cursor scrolled limit <<<"$(command tmux display-message -p -t "$TMUX_PANE" '#{cursor_y} #{history_size} #{history_limit}')"
  rows=$((scrolled + cursor - $1))
  # tmux drops a tenth of a full scrollback at a time.
  while ((rows < 0)); do rows=$((rows + (limit < 10 ? 1 : limit / 10))); done
  command tmux capture-pane -p -J -t "$TMUX_PANE" -S "$((cursor - (rows > 200 ? 200 : rows)))" -E "$cursor"
}

# Records a command's status and text if it failed, and returns 0 if so. Ctrl-c and ctrl-z are not failures.
__gaia_bash_record() {
  case $1 in 0 | 130 | 146 | 148) return 1 ;; esac
  case ${2#"${2%%[! ]*}"} in '' | gaia-why | 'gaia-why '*) return 1 ;; esac
  __gaia_bash_failed_status=$1 __gaia_bash_failed_text=${2:0:4000} __gaia_bash_failed_output=''
  if ((${__gaia_bash_row:--1} >= 0)); then
    __gaia_bash_failed_output=$(__gaia_bash_rows_since "$__gaia_bash_row" 2>/dev/null) || :
  fi
}

__gaia_bash_explain() {
  if [[ -z ${__gaia_bash_failed_status-} ]]; then
    echo 'gaia-why: No command has failed in this shell yet.' >&2
    return 1
  fi
  printf '%s' "$__gaia_bash_failed_output" |
    GAIA_SHELL=$1 GAIA_SHELL_INTEGRATION=1 gaia-bash "${@:2}" --why -- "$__gaia_bash_failed_status" "$__gaia_bash_failed_text"
}
