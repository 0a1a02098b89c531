# Paths in the home folder that matter to contained mode.

# Tools write here. Inside the sandbox each is a private layer over the user's own, even if the user has none.
caches: [
  .cache, .npm, .yarn, .pnpm-store, .local/share/pnpm, .bun/install/cache, .deno, .node-gyp, go/pkg, .config/go/telemetry,
  .cargo, .gradle, .m2/repository, .ivy2, .nuget/packages, .gem, .bundle/cache, .composer/cache, .hex, .pub-cache, .ccache,
  .local/share/uv, .local/share/virtualenvs, .local/state,
]

# With contain.home set to "hidden", these stay readable: toolchains, and git's identity.
toolchains: [
  .gitconfig, .config/git, .gitignore_global, .config/go, .tool-versions, .config/mise,
  .nvm, .volta, .fnm, .local/share/fnm, .bun, .asdf, .local/share/mise, .proto, .nodenv,
  .pyenv, .local/bin, .local/lib, .local/pipx, .local/share/pipx, miniconda3, anaconda3, miniforge3, micromamba, .pixi,
  .rustup, go/bin, sdk, .goenv, .rbenv, .rvm, .sdkman, .jdks, .dotnet, .ghcup, .opam, .nix-profile, .linuxbrew, bin,
]
