#!/bin/sh
# Written by `tezgah install`. Hosts run it as: tezgah-hook HOST SPEC
@DEFAULTS@
python=@PYTHON@ client=@CLIENT@ replies=@REPLIES@
# Compiling the client would cost a tenth of the hook. Bytecode fits only its own Python and source.
compiled=@COMPILED@
[ -x @VERSIONED@ ] && [ -f "$client" ] && [ -f "$compiled" ] && ! [ "$client" -nt "$compiled" ] && client=$compiled
[ -x "$python" ] && [ -f "$client" ] && exec "$python" -I -S "$client" @ADDRESS@ "$replies" "$1" "$2"
# The install has moved. Block nothing, and say so once an hour.
cat >/dev/null
told="$replies/$1.$2.told"
if [ "$2" != render ] && [ -n "$(find "$told" -mmin -60 2>/dev/null)" ]; then
  cat "$replies/$1.$2.silent"
else
  touch "$told" 2>/dev/null
  cat "$replies/$1.$2.broken"
fi
exit 0
