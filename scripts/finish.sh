#!/usr/bin/env bash
# The last step of a build of the site, which Trunk runs.
set -euo pipefail
cd "$TRUNK_STAGING_DIR"

# Yew finds an event's listener by numbers that it keeps on elements. A figure can be inside another
# Yew app, such as the playground, so each module that is a guest keeps them under names of its own.
for module in basic figure studio; do
  sed "s/\.__yew_/.__sparsescope_${module}_/g" "$module.js" >"$module.js.new"
  mv "$module.js.new" "$module.js"
done

optimise() {
  local file="$1_bg.wasm"
  shift
  wasm-opt "$file" -o "$file" "$@" --enable-{bulk-memory,nontrapping-float-to-int,sign-ext} \
    --enable-{mutable-globals,reference-types,multivalue,simd}
}

if [[ $TRUNK_PROFILE == release ]]; then
  # A browser optimises a function only between calls, so the loops over chunks stay calls.
  optimise worker -O3 --one-caller-inline-max-function-size 20
  # Functions of like names have like code, which compresses best side by side.
  for module in playground basic figure studio; do
    optimise "$module" -Oz --one-caller-inline-max-function-size 20 --reorder-functions-by-name
  done
fi
