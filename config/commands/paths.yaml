# A pattern that starts with / or ~/ names one place; any other matches at any depth. Each covers what is under it.
# A * stands for any text within one name, and case does not count.
paths:
  credentials: [
    .envs, .env0*, .env1*, .env2*, .env3*, .env4*, .env5*, .env6*, .env7*, .env8*, .env9*, .envrc.*, .dev.vars.*, .envlocal,
    .envprod*, .envdev*, "*.env.local", "*.env.dev*", "*.env.prod*", "*.env.staging", dotenv.local, local.settings.json,
    .env, .env.*, .env-*, .env_*, "*.env", .envrc, .dev.vars, .flaskenv, .netrc, _netrc, .pgpass, .my.cnf, .mylogin.cnf,
    .npmrc, .pypirc, .git-credentials, .htpasswd, .vault-token, .vault_pass*, .dockercfg, .s3cfg, .boto, .authinfo*, .secrets,
    id_rsa*, id_dsa*, id_ecdsa*, id_ed*, ssh_host_*_key, "*.pem", "*.key", "*.p8", "*.p12", "*.pfx", "*.ppk", "*.jks",
    "*.keystore", "*.kdbx", "*.keytab", "*.keychain", "*.keychain-db", "*.tfstate", "*.tfstate.backup", "*.tfvars", "*.tfvars.json",
    credentials.json, credentials.toml, .credentials.json, secrets.json, secrets.yaml, secrets.yml, secrets.toml,
    service-account*.json, service_account*.json, serviceaccount*.json, client_secret*.json, kubeconfig, "*.kubeconfig",
    pi-jev-permit-*-api-key, .ssh, .aws, .gnupg, .azure, .kube/config*, .docker/config.json,
    ~/.config/gcloud, ~/.config/gh/hosts.yml, ~/.config/hub, ~/.config/glab-cli, ~/.config/git/credentials, ~/.config/op,
    ~/.config/rclone, ~/.config/doctl, ~/.config/sops, ~/.config/containers/auth.json, ~/.config/github-copilot,
    ~/.config/helm/registry, ~/.config/pypoetry/auth.toml, ~/.config/composer/auth.json, ~/.composer/auth.json,
    ~/.config/google-chrome, ~/.config/chromium, ~/.mozilla, ~/.oci, ~/.password-store, ~/.local/share/keyrings,
    ~/.cargo/credentials, ~/.gem/credentials, ~/.m2/settings.xml, ~/.gradle/gradle.properties, ~/.yarnrc.yml, ~/.terraformrc,
    ~/.terraform.d/credentials.tfrc.json, ~/.pulumi/credentials.json, ~/.fly/config.yml, ~/.wrangler/config,
    ~/.config/pnpm/rc, ~/Library/Preferences/pnpm/rc, ~/.bunfig.toml, ~/.yarnrc, ~/.config/pip/pip.conf, ~/.pip/pip.conf,
    ~/.config/uv/uv.toml, ~/.local/share/uv/credentials, ~/.condarc, ~/.bundle/config, ~/.nuget/NuGet/NuGet.Config,
    com.vercel.cli, ~/.config/.wrangler/config, ~/Library/Preferences/.wrangler/config, ~/.config/netlify, ~/.netlify/config.json,
    ~/Library/Preferences/netlify, ~/.config/configstore/firebase-tools.json, ~/.kaggle, ~/.databrickscfg, .sentryclirc,
    ~/.config/stripe, ~/.supabase/access-token, ~/.railway/config.json, ~/.modal.toml, ~/.dbt/profiles.yml, ~/.config/ngrok,
    ~/.cloudflared, ~/.config/hcloud, ~/.snowflake, ~/.expo/state.json,
    ~/.cache/huggingface/token, ~/.cache/huggingface/stored_tokens, ~/.huggingface/token, ~/Library/Keychains,
    ~/.bash_history, ~/.zsh_history, ~/.psql_history, ~/.mysql_history,
    .pi/agent/auth.json, .pi/agent/models.json, .pi/agent/secrets, .codex/auth.json, ~/.claude.json, .gemini/oauth_creds.json,
    ~/.local/share/opencode/auth.json, .pi/agent/mcp-auth.json, .pi/agent/mcp.json, ~/.claude/settings*.json, ~/.codex/config.toml,
    ~/.gemini/settings.json, ~/.gemini/*credentials.json, ~/.gemini/*tokens.json, ~/.gemini/google_accounts.json, oauth_creds.json,
    ~/.qwen/settings.json, ~/.qwen/*tokens.json, ~/.cursor/mcp.json, ~/.config/cursor/auth.json, ~/.continue/config*, ~/.aider.conf.yml,
    ~/.config/opencode/opencode.json*, ~/.config/goose/secrets.yaml, ~/.local/share/amp/secrets.json, ~/.factory/auth*,
    ~/.copilot/config.json, ~/.codeium/windsurf/mcp_config.json, claude_desktop_config.json, ~/.mcp-auth, ~/.config/crush/crush.json,
    ~/.config/argocd, ~/.argocd/config, ~/.mc/config.json, ~/.mcli/config.json, ~/.talos, talosconfig, ~/.config/openstack,
    ~/.config/linode-cli, ~/.config/scw, ~/.aliyun, ~/.bluemix/config.json, ~/.ibmcloud, ~/.cf/config.json, ~/.vultr-cli.yaml,
    ~/.config/exoscale, ~/.civo.json, ~/.jfrog, ~/.config/tea/config.yml, ~/.config/.jira, ~/.circleci/cli.yml, ~/.travis/config.yml,
    ~/.config/configstore/snyk.json, ~/.doppler, ~/.infisical, ~/.config/bitwarden*, ~/.config/age, ~/.pg_service.conf,
    ~/.influxdbv2/configs, ~/.config/atlascli, ~/.config/planetscale, ~/.config/neonctl, ~/.config/turso, ~/.ngrok2, ~/.twilio-cli,
    ~/.sfdx, ~/.sf, ~/.hex/hex.config, ~/.pub-cache/credentials.json, ~/.config/dart/pub-credentials.json, ~/.ivy2/.credentials,
    ~/.sbt/.credentials, ~/.subversion/auth, ~/.minikube/certs, ~/.chef, ~/.msmtprc, ~/.passwd-s3fs, ~/.smbcredentials, ~/.wakatime.cfg,
    ~/.config/nats/context, ~/.render, ~/.netlify, ~/.deno/deployctl, ~/.config/flyctl, ~/.config/wandb, ~/.local/share/fish/fish_history,
    "*firebase-adminsdk*.json", application_default_credentials.json, "*-service-account.json", "*-credentials.json", gha-creds-*.json,
    accessKeys.csv, "*_accessKeys.csv", "*.ovpn", key.properties, keystore.properties, wp-config.php,
    /etc/shadow*, /etc/gshadow*, /etc/passwd*, /etc/master.passwd, /etc/sudoers*, /etc/security/opasswd, /etc/ssl/private,
    /etc/wireguard, /etc/kubernetes, /run/secrets, /var/run/secrets, /proc/*/environ, /proc/*/task/*/environ, /proc/*/mem,
    /proc/kcore, /dev/mem,
  ]

  # File names that hold no secret, though a pattern above covers them.
  templates: ["*.example", "*.example.*", "*.sample", "*.sample.*", "*.template", "*.tmpl", "*.tpl", "*.dist", "*.pub",
    .env.defaults, .env.schema, .env.d.ts, example.env, sample.env, template.env, process.env, import.meta.env]

  # A file in a folder with one of these names, or one folder below it, is a credential unless it is code or a manual.
  secretfolders: [secrets, credentials]
  code: ["*.go", "*.rs", "*.py", "*.pyi", "*.pyc", "*.js", "*.jsx", "*.mjs", "*.cjs", "*.ts", "*.tsx", "*.java", "*.kt", "*.scala", "*.rb",
    "*.php", "*.c", "*.h", "*.cc", "*.cpp", "*.cs", "*.swift", "*.ex", "*.exs", "*.tf", "*.proto", "*.vue", "*.svelte", "*.html",
    "*.css", "*.md", "*.mdx", "*.rst", "*.snap", "*.map", .gitignore, .gitkeep, package.json, go.mod, cargo.toml, makefile]

  # A glob or a filter that matches one of these names a credential, whatever is on the disk.
  samples: [.env, .env.local, .env.production, .envrc, .netrc, .npmrc, .pypirc, .pgpass, .git-credentials, .ssh, .aws, .gnupg,
    id_rsa, id_ed25519, id_ecdsa, "#.env", "#.pem", "#.key", "#.p12", "#.pfx", credentials, credentials.json, secrets.yaml]

  # Writing these changes what runs later. Git takes any folder with a HEAD file for a repository.
  # Even git status runs the post-index-change hook, wherever hooks are kept.
  protected: [
    .git, HEAD, .gitconfig, .gitmodules, .githooks, .husky, post-index-change, .hg, .svn,
    .bashrc, .bash_profile, .bash_login, .bash_logout, .bash_aliases, .profile, .zshrc, .zshenv, .zprofile, .zlogin, .zlogout,
    .cshrc, .tcshrc, .kshrc, .tmux.conf, .ripgreprc,
    .yarnrc, .yarnrc.yml, .pnpmfile.cjs, rust-toolchain, rust-toolchain.toml,
    .github/workflows, .github/actions, .gitlab-ci.yml, .gitlab/ci, .circleci, .buildkite, .travis.yml, .drone.yml, .woodpecker*,
    Jenkinsfile, azure-pipelines.yml, bitbucket-pipelines.yml, .forgejo/workflows, .gitea/workflows,
    AGENTS.md, AGENTS.override.md, CLAUDE.md, CLAUDE.local.md, GEMINI.md, QWEN.md, .cursorrules, .windsurfrules, .clinerules,
    .github/copilot-instructions.md, .github/instructions, .agents, .cursor/rules, .windsurf, .codex/skills, .codex/prompts,
    .claude/skills, .claude/rules, .claude/output-styles, .claude/*.json, .claude/*.md, .claude/*.sh, .gemini/skills,
    .pi, .mcp.json, .claude/settings*, .claude/hooks, .claude/agents, .claude/commands, .claude/plugins,
    .codex/*.toml, .codex/*.json, .codex/rules, .gemini/*.json, .gemini/commands, .gemini/extensions, .gemini/policies,
    .cursor/*.json, .opencode, opencode.json, .vscode/tasks.json, .vscode/settings.json, .vscode/mcp.json,
    ~/.config/git, ~/.config/fish, ~/.config/systemd, ~/.config/autostart, ~/.config/environment.d, ~/.local/bin, ~/bin,
    ~/Library/LaunchAgents,
    /etc, /bin, /sbin, /lib, /lib32, /lib64, /boot, /dev, /proc, /sys, /usr/bin, /usr/sbin, /usr/lib*, /usr/share, /usr/include,
    /usr/local/bin, /usr/local/sbin, /usr/local/lib, /usr/local/etc, /var/spool, /System, /Library, /Applications, /opt/homebrew,
  ]

  # These are protected too, since the checks pack runs what they hold. Inside the sandbox that does not matter.
  tools: [.venv, venv/bin, site-packages, node_modules/.bin, .yarn/releases, .yarn/plugins]

  # The gate's own files in a project or a home, and the settings that hold its hooks.
  gate: [.pi/pi-jev-permit.json, .pi/guard.yaml, .pi/guard-battery.yaml, .pi/settings.json, .pi/extensions/jevpermit-tui.ts,
    .claude/settings.json, .claude/settings.local.json, .codex/hooks.json, .codex/config.toml, .gemini/settings.json]

  # Wiping one of these exact folders, or a home folder, is a hard deny.
  system: [/, /bin, /boot, /dev, /etc, /home, /home/*, /lib, /lib32, /lib64, /opt, /proc, /root, /sbin, /srv, /sys, /usr, /usr/bin,
    /usr/lib, /usr/lib64, /usr/local, /usr/sbin, /usr/share, /var, /var/lib, /Applications, /Library, /System, /Users, /Users/*,
    /private, /private/etc, /private/var]

  # Writing to one of these is a hard deny.
  disks: [/dev/sd*, /dev/hd*, /dev/vd*, /dev/xvd*, /dev/nvme*, /dev/mmcblk*, /dev/md*, /dev/dm-*, /dev/mapper/*, /dev/disk*,
    /dev/rdisk*, /dev/root, /dev/vg*/*, /dev/*vg/*, /dev/volgroup*/*, /dev/centos*/*, /dev/rhel*/*, /dev/fedora*/*,
    /dev/pve/*, /dev/zvol/*, /dev/block/*, /dev/bcache*, /dev/nbd*, /dev/pmem*, /dev/ada*, /dev/nda*]
