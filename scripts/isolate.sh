#!/usr/bin/env bash
# Yew finds an event's listener by numbers that it keeps on elements. A figure can be inside another
# Yew app, such as the playground, so each module that is a guest keeps them under names of its own.
set -euo pipefail
for module in figure studio; do
  glue="$TRUNK_STAGING_DIR/$module.js"
  sed "s/\.__yew_/.__sparsescope_${module}_/g" "$glue" >"$glue.new"
  mv "$glue.new" "$glue"
done
