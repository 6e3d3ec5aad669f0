# gaia-bash in fish: ctrl-g turns the sentence on the line into a command, and gaia-why explains the last failure.

function __gaia_bash_suggest
    set -l sentence (commandline | string collect)
    string match -qr '\S' -- "$sentence"; or return 0
    # fish repaints from as many rows up as the prompt and the line took, which would erase a warning.
    set -l prompt (fish_prompt 2>/dev/null)
    set -l width (string length --visible -- "$prompt[-1]$sentence" | string join +)
    set -l rows (math "max(0, $(count $prompt) - 1) + $(commandline --line) - 1 + floor((4 + $width) / $COLUMNS)")
    echo >&2
    if set -l suggestion (GAIA_SHELL=fish GAIA_SHELL_INTEGRATION=1 gaia-bash --command="$sentence" </dev/null)
        commandline --replace -- $suggestion
        commandline --cursor (string length -- $suggestion)
    end
    string repeat -N -n $rows \n >&2
    commandline -f repaint
end

# Prints the cursor's row, the length of the scrollback and its limit. Fails if this shell's terminal is not the pane.
function __gaia_bash_pane
    set -q TMUX_PANE __gaia_bash_tty; and command -q tmux; or return 1
    set -l place (command tmux display-message -p -t $TMUX_PANE '#{pane_tty} #{cursor_y} #{history_size} #{history_limit}' 2>/dev/null | string split ' ')
    test "$place[1]" = "$__gaia_bash_tty"; and printf '%s\n' $place[2..4]
end

function __gaia_bash_before_command --on-event fish_preexec
    set -g __gaia_bash_start (__gaia_bash_pane)
end

function __gaia_bash_after_command --on-event fish_postexec
    set -l exit_status $status
    # A line such as `set x 1` or `sleep 9 &` leaves the status of the line before it.
    test "$status_generation" != "$__gaia_bash_generation"; or return 0
    set -g __gaia_bash_generation $status_generation
    # Ctrl-c and ctrl-z are not failures.
    contains -- $exit_status 0 130 146 148; and return 0
    string match -qr '^\s*(gaia-why(\s|$)|$)' -- $argv[1]; and return 0
    set -g __gaia_bash_failed_status $exit_status
    set -g __gaia_bash_failed_text (string sub -l 4000 -- $argv[1] | string collect)
    set -g __gaia_bash_failed_output

    set -q __gaia_bash_start[1]; and set -l now (__gaia_bash_pane); or return 0
    set -l rows (math $now[1] + $now[2] - $__gaia_bash_start[1] - $__gaia_bash_start[2])
    # tmux drops a tenth of a full scrollback at a time.
    while test $rows -lt 0
        set rows (math "$rows + max(1, floor($now[3] / 10))")
    end
    set -g __gaia_bash_failed_output (command tmux capture-pane -p -J -t $TMUX_PANE -S (math "$now[1] - min($rows, 200)") -E $now[1] 2>/dev/null)
end

function gaia-why --description 'Explain the last failed command'
    if not set -q __gaia_bash_failed_status
        echo 'gaia-why: No command has failed in this shell yet.' >&2
        return 1
    end
    printf '%s\n' $__gaia_bash_failed_output | GAIA_SHELL=fish GAIA_SHELL_INTEGRATION=1 gaia-bash $argv --why -- $__gaia_bash_failed_status $__gaia_bash_failed_text
end

if status is-interactive
    set -q TMUX_PANE; and set -g __gaia_bash_tty (command tty)
    bind \cg __gaia_bash_suggest
    bind -M insert \cg __gaia_bash_suggest
end
true
