# Claude Code runs this before each shell command, after it has brought back what ~/.bashrc or ~/.zshrc exports.
# What stays is what the run was given, and what headrace or Claude Code set.
for headrace_name in $(env | sed -n 's/^\([A-Za-z_][A-Za-z0-9_]*\)=.*/\1/p'); do
  case " $HEADRACE_SHELL_NAMES " in *" $headrace_name "*) continue ;; esac
  case $headrace_name in
    *TOKEN* | *KEY | *SECRET*) unset "$headrace_name" ;;
    HEADRACE_* | CLAUDE* | GIT_* | *_PROXY | *_proxy | PATH | TMPDIR | SHELL | SHLVL | PWD | OLDPWD | _) ;;
    *) unset "$headrace_name" ;;
  esac
done
unset headrace_name
