# Folders that a tool makes again. Undo leaves them out where git ignores them, and removing one loses no work.

# Only tools use these names, so they count in a project without git too.
certain: [
  node_modules, bower_components, jspm_packages, .pnpm-store, .next, .nuxt, .svelte-kit, .astro, .angular, .docusaurus,
  .turbo, .parcel-cache, .vite, .nyc_output,
  .venv, __pycache__, .pytest_cache, .mypy_cache, .ruff_cache, .tox, .nox, .eggs, .hypothesis, "*.egg-info", htmlcov,
  .gradle, .dart_tool, .zig-cache, zig-cache, zig-out, .stack-work, dist-newstyle, elm-stuff, DerivedData, CMakeFiles,
  "cmake-build-*", .sass-cache, .jekyll-cache,
]

# People use these names too, so they count only where git ignores them.
ambiguous: [target, build, dist, out, .output, coverage, venv, vendor, _build, .build, deps, obj, Pods, _site, .cache,
  storybook-static]

# Single files that a tool makes again. They are saved, but removing or replacing one loses no work.
files: ["*.pyc", "*.pyo", "*.o", "*.class", "*.tsbuildinfo", .eslintcache, .coverage, coverage.out, .DS_Store]
