# gaia-bash in zsh: ctrl-g turns the sentence on the line into a command, and gaia-why explains the last failure.

__gaia_bash_suggest() {
  emulate -L zsh
  [[ $BUFFER == *[^[:space:]]* ]] || return 0
  local suggestion
  # Messages go below the line, and the prompt is drawn again below them.
  zle -I
  if suggestion=$(GAIA_SHELL=zsh GAIA_SHELL_INTEGRATION=1 gaia-bash --command="$BUFFER" </dev/null); then
    BUFFER=$suggestion
    CURSOR=$#BUFFER
  fi
}

__gaia_bash_before_command() {
  emulate -L zsh
  typeset -g __gaia_bash_text=${1:-$3} __gaia_bash_row=-1 __gaia_bash_tty=$TTY
  [[ -z ${TMUX_PANE-} ]] || __gaia_bash_row=$(__gaia_bash_cursor_row)
}

__gaia_bash_after_command() {
  local exit_status=$?
  emulate -L zsh
  __gaia_bash_record $exit_status "${__gaia_bash_text-}" || :
  typeset -g __gaia_bash_text=
}

gaia-why() {
  emulate -L zsh
  __gaia_bash_explain zsh "$@"
}

() {
  emulate -L zsh
  [[ -o interactive ]] || return 0
  # Our hooks run right before and after the command, so that what other hooks print is not taken for its output.
  typeset -ga preexec_functions precmd_functions
  preexec_functions=(${preexec_functions:#__gaia_bash_before_command} __gaia_bash_before_command)
  precmd_functions=(__gaia_bash_after_command ${precmd_functions:#__gaia_bash_after_command})
  zle -N gaia-bash-suggest __gaia_bash_suggest
  local keymap
  for keymap in emacs viins vicmd; do bindkey -M $keymap '^G' gaia-bash-suggest; done
}
