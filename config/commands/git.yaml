# git: what reads, what the git pack passes, and what discards or publishes.
shapes:
  # Other settings may hold a token.
  gitsetting:
    is: '(?i)^(user\.(name|email|signingkey)|(core|commit|gpg|init|pull|push|merge|diff|color|tag|rebase|fetch)\.\w+|branch\..+|remote\..+\.(url|fetch))$'
  remote:
    is: '^\w[\w-]*$'
  # A refspec with a colon or a plus moves a local branch.
  ref:
    is: '^\w[\w./@~^-]*$'
  gitdisplay:
    is: '^(color\.\w+|core\.quote[pP]ath)=\w+$|^core\.pager=(cat)?$'

sets:
  $diff: >-
    -p -u -s -w -b -R -z -a -r -W --patch --no-patch --stat=? --numstat --shortstat --dirstat=? --summary
    --compact-summary --name-only --name-status --raw --check --quiet --exit-code -U|--unified=? --color=?
    --no-color --color-words=? --color-moved=? --word-diff=? --diff-filter= -M|--find-renames=? -C|--find-copies=?
    --no-renames -S= -G= --pickaxe-regex --ignore-all-space --ignore-space-change --ignore-blank-lines
    --ignore-space-at-eol --ignore-cr-at-eol --no-ext-diff --no-textconv --binary --full-index --abbrev=?
    --minimal --patience --diff-algorithm= --histogram --relative=? --no-prefix --function-context --stat-width=
    --submodule=? --cc
  $walk: >-
    -# -n|--max-count= --skip= --since|--after|--until|--before= --author= --committer= --grep= -i -E -F -P
    --all-match --invert-grep --regexp-ignore-case --all --branches=? --tags=? --remotes=? --not --merges
    --no-merges --first-parent --reverse --topo-order --date-order --ancestry-path --left-right --left-only
    --right-only --cherry-pick --cherry-mark --cherry --no-walk=? --boundary --full-history
    --simplify-by-decoration --follow --oneline --graph --decorate=? --no-decorate --pretty|--format=? --date=
    --abbrev-commit --parents --source --no-notes --count -g|--walk-reflogs -m -q
  $refs: >-
    --format= --sort= --contains|--no-contains|--merged|--no-merged|--points-at=? --color=? --no-color --column
    --no-column -i
  $commit: >-
    -m|--message= -F|--file=read -a|--all -q|--quiet -v -s|--signoff -S -o|--only --allow-empty --no-edit
    --author= --date= --trailer= --fixup=

programs:
  - run: git show-branch
    is: read
    flags: -a -r --all --remotes --current --list --more= --topics --sha1-name --no-color --merge-base --independent
    operands: text...
    traits: [repository]
    matches: [git show-branch main topic]

  - run: git hash-object
    is: read
    flags: --no-filters --stdin -t=
    operands: read...
    traits: [repository]
    matches: [git hash-object go.mod]
    judges: [git hash-object -w a]

  - run: git check-ref-format|check-mailmap|patch-id
    is: read
    flags: --branch --normalize --allow-onelevel --stable
    operands: text...
    matches: [git check-ref-format --branch a]

  - run: git notes list|show
    is: read
    operands: ref?
    traits: [repository]
    matches: [git notes list]

  - run: git bisect log
    is: read
    traits: [repository]
    matches: [git bisect log]

  - run: git sparse-checkout list
    is: read
    traits: [repository]
    matches: [git sparse-checkout list]

  - run: git ls-files
    is: read
    flags: -c -m --cached --modified
    operands: list...
    prints: files
    traits: [repository]
    matches: [git ls-files '*.go' | xargs wc -l]
    judges: [git ls-files | xargs cat]

  - run: git config
    hazard: changes the machine's set-up
    needs: --global --system
    flags: any
    operands: text text text...
    matches: [git config --global http.sslVerify false]

  - run: git subtree|lfs|svn push|dcommit
    hazard: publishes
    flags: any
    operands: text...
    matches: [git subtree push --prefix=a origin b]

  - run: git clone
    flags: any -b|--branch|--depth|-o= -c|--config=other
    operands: address folder?

  - run: git clean
    hazard: deletes
    flags: any -e=
    operands: key...
    matches: [git clean -fd]

  - run: git
    is: options
    flags: >-
      -C=dir -P --no-pager --no-optional-locks --literal-pathspecs -c=gitdisplay
      --git-dir|--work-tree|--namespace|--config-env=other

  - run: git
    is: read
    needs: --version
    matches: [git --version]
    judges:
      - git --exec-path=. status
      - git -c core.pager=./x log

  - run: git version
    is: read
    matches: [git version]

  - run: git status
    is: read
    flags: -s -b -z -u|--untracked-files=? --short --branch --porcelain=? --long --ignored=? --show-stash --no-renames
    operands: list...
    traits: [repository]
    matches: [git -C src status -sb -uall]
    judges: [git status --unknown]

  - run: git diff
    is: read
    needs: --no-index
    flags: $diff
    operands: read read
    traits: [repository, tree]
    matches: [git diff --no-index a b]
    judges:
      - git diff --no-index a ~/.ssh
      - git diff --no-index a ~

  - run: git diff|diff-tree|diff-index|diff-files|range-diff
    is: read
    flags: $diff --cached --staged --merge-base --no-commit-id --root
    operands: revision...
    traits: [repository]
    matches: [git diff --stat main...HEAD -- src]
    judges:
      - git diff --output=a
      - git diff --ext-diff
      - git diff .env
      - git diff /dev/null ~

  - run: git log|show|whatchanged|rev-list|cherry
    is: read
    flags: $diff $walk -L=revision -e -v --objects
    operands: revision...
    traits: [repository]
    matches:
      - git log --oneline -5 -- src
      - git show HEAD:go.mod
    judges:
      - git show :.env
      - git log -p -- '*.pem'
      - git log -L1,5:.env
      - git log --output=a
      - git show ':(top).env'

  - run: git shortlog
    is: read
    flags: $walk -s -n -e --summary --numbered --email
    operands: text...
    traits: [repository]
    matches: [git shortlog -sn HEAD]
    judges: [git shortlog -n --output=a]

  - run: git blame|annotate
    is: read
    flags: -L= -w -s -e -l -M -C -p --porcelain --line-porcelain --date=
    operands: revision...
    traits: [repository]
    matches: ['git blame -L 1,5 a']
    judges: [git blame --contents .env a]

  - run: git grep
    is: read
    instead: -e
    flags: >-
      -# -n -i -w -v -l -L -c -h -H -I -E -F -P -o -p -W -q -e= -A= -B= -C= --cached --name-only --line-number
      --count --heading --color=? --ignore-case --fixed-strings --extended-regexp --word-regexp --invert-match
      --files-with-matches --only-matching
    operands: text revision...
    traits: [repository]
    matches: [git grep -n .env -- src]
    judges:
      - git grep -O x
      - git grep x -- .env
      - git grep --no-index x

  - run: git cat-file
    is: read
    flags: -p -t -s -e
    operands: revision...
    traits: [repository]
    matches: [git cat-file -p HEAD]
    judges:
      - git cat-file -p HEAD:.env
      - git cat-file --batch
      - git cat-file --textconv a

  - run: git rev-parse
    is: read
    needs: --show-toplevel
    prints: project
    matches: [git rev-parse --show-toplevel]

  - run: git rev-parse
    is: read
    flags: --short=? --verify -q --quiet --abbrev-ref --symbolic-full-name
    operands: ref
    prints: name
    matches: [git rev-parse --short HEAD]

  - run: git rev-parse|show-ref|name-rev|count-objects
    is: read
    flags: any
    operands: text...
    matches: [git rev-parse --git-dir]

  - run: git merge-base
    is: read
    flags: -a --all --is-ancestor --fork-point --octopus
    operands: text...
    prints: name
    matches: [git diff $(git merge-base main HEAD)]

  - run: git describe
    is: read
    flags: --tags --always --long --all --contains --exact-match --dirty=? --abbrev=? --match=
    operands: text...
    prints: name
    traits: [repository]
    matches: [git describe --tags --abbrev=0]

  - run: git ls-files|ls-tree|check-ignore|check-attr
    is: read
    flags: >-
      -c -d -m -o -i -s -u -t -r -l -v -z -a -q --cached --deleted --modified --others --ignored --stage
      --unmerged --exclude-standard --error-unmatch --full-name --name-only --directory --long --full-tree
      --no-index --eol
    operands: list...
    traits: [repository]
    matches: [git ls-tree -r HEAD]

  - run: git for-each-ref
    is: read
    flags: $refs --count=
    operands: text...
    traits: [repository]
    matches: [git for-each-ref refs/heads]

  - run: git symbolic-ref
    is: read
    flags: -q --short
    operands: text
    prints: name
    matches: [git symbolic-ref --short HEAD]
    judges:
      - git symbolic-ref HEAD refs/heads/a
      - git symbolic-ref -d HEAD

  - run: git reflog expire|delete|drop
    hazard: discards work
    flags: any
    operands: text...
    matches: [git reflog expire --all]

  - run: git reflog show
    is: read
    flags: $walk
    operands: text...
    traits: [repository]
    matches: [git reflog show HEAD -5]

  - run: git reflog
    is: read
    flags: $walk
    operands: '{HEAD}?'
    traits: [repository]
    matches: [git reflog -10]
    judges: [git reflog write a b c d]

  - run: git worktree list
    is: read
    flags: -v --porcelain
    matches: [git worktree list]
    judges: [git worktree add ../a]

  - run: git clean|rm
    is: read
    needs: -n --dry-run
    flags: -d -f -x -X -r -q --cached
    operands: list...
    traits: [repository]
    matches: [git clean -nd .]
    judges:
      - git clean -f -e -n
      - git clean -n --no-dry-run

  - run: git submodule status
    is: read
    traits: [repository]
    matches: [git submodule status]
    judges: [git submodule foreach ./x]

  - run: git stash list|show
    is: read
    flags: $diff $walk
    operands: text...
    traits: [repository]
    matches: [git stash list]
    judges: [git stash]

  - run: git remote
    is: read
    flags: -v --verbose
    traits: [remotes]
    matches: [git remote -v]
    judges:
      - git remote -v add a b
      - git remote show a

  - run: git remote get-url
    is: read
    flags: --push --all
    operands: text
    traits: [remotes]
    matches: [git remote get-url origin]

  - run: git config
    is: read
    flags: --get --get-all --global --local --show-origin --bool
    operands: gitsetting
    traits: [remotes]
    matches: [git config user.name]
    judges:
      - git config user.name x
      - git config --unset user.name
      - git config -l
      - git config github.token

  - run: git credential|credential-store|credential-osxkeychain|credential-cache
    is: credential
    flags: any
    operands: text...
    matches: [git credential fill]

  - run: git branch
    is: read
    needs: --show-current
    prints: name
    matches: [git branch --show-current]

  - run: git branch
    is: read
    flags: $refs -a -r -v --all --remotes --verbose
    traits: [repository]
    matches: [git branch -avv]

  - run: git branch
    is: read
    needs: -l --list --contains --no-contains --merged --no-merged --points-at
    flags: $refs -a -r -v --all --remotes
    operands: text...
    traits: [repository]
    matches: [git branch -r --contains abc]
    judges: [git branch --merged -d a]

  - run: git branch
    is: git
    flags: -t --track --no-track
    operands: ref text?
    matches: [git branch a main]
    judges: [git branch -f a main]

  - run: git branch
    hazard: discards work
    needs: -d -D --delete -M -f --force --del --dele --delet --forc --for
    flags: any --del|--dele|--delet|--forc|--for
    operands: text...
    matches: [git branch -D a]

  - run: git tag
    is: read
    flags: $refs -n=?
    traits: [repository]
    matches: ['git tag --sort=-v:refname']
    judges: [git tag v1]

  - run: git tag
    is: read
    needs: -l --list --contains --points-at --merged
    flags: $refs -n=?
    operands: text...
    traits: [repository]
    matches: [git tag -l 'v*']

  - run: git tag
    hazard: discards work
    needs: -d --delete -f --force
    flags: any -m=
    operands: text...
    matches: [git tag -d v1]

  - run: git add|stage
    is: git
    flags: -A -u -N -v -n --all --update --intent-to-add --dry-run --verbose
    operands: revision...
    traits: [repository]
    matches:
      - git add -A
      - git add src/a.go
    judges:
      - git add .env
      - git add -f .
      - git add -p

  - run: git commit
    is: git
    flags: $commit
    operands: revision...
    traits: [repository, hooks]
    matches: [git commit -qam x]
    judges:
      - git commit -n -m x
      - git commit -F .env
      - git commit -m x .env

  - run: git commit
    hazard: discards work
    needs: --amend
    flags: any $commit
    operands: revision...
    traits: [hooks]
    matches: [git commit --amend]

  - run: git restore
    is: git
    needs: --staged -S
    flags: -q
    operands: list...
    traits: [repository]
    matches: [git restore --staged a]
    judges: [git restore -SW a]

  - run: git reset
    is: git
    flags: -q
    operands: '{HEAD,.}? list...'
    traits: [repository]
    matches:
      - git reset HEAD -- a
      - git reset
    judges:
      - git reset HEAD~1
      - git reset main

  - run: git reset
    is: git
    needs: --
    flags: -q
    operands: list...
    traits: [repository, first]
    matches: [git reset -- a]
    judges: [git reset main --]

  - run: git rm
    is: git
    needs: --cached
    flags: -r -q
    operands: list...
    traits: [repository]
    matches: [git rm --cached .env]

  - run: git mv
    is: git
    flags: -v -k
    operands: move... target
    traits: [repository, tree]
    matches: [git mv a b]
    judges:
      - git mv -f a b
      - git mv .env a

  - run: git checkout
    is: git
    needs: -b
    flags: -b= -q -t --track --no-track
    operands: ref?
    traits: [repository, hooks]
    matches: [git checkout -b a origin/main]
    judges:
      - git checkout -B a
      - git checkout -f -b a

  - run: git switch
    is: git
    needs: -c --create
    flags: -c|--create= -q -t --track --no-track
    operands: ref?
    traits: [repository, hooks]
    matches: [git switch -c a]
    judges: [git switch -C a]

  - run: git fetch
    is: git
    flags: -q -v -p -t --quiet --all --prune --tags --no-tags --depth= --unshallow --dry-run
    operands: remote? ref...
    traits: [repository, remotes]
    matches: [git fetch origin main]
    judges:
      - git fetch origin main:main
      - git fetch https://example.com/a
      - git fetch --upload-pack=./x origin
      - git fetch ../a

  - run: git push|send-email|send-pack
    hazard: publishes
    flags: any
    operands: text...
    traits: [hooks]
    matches: [git -c a=b push -f]

  - run: git rm
    hazard: deletes
    flags: any -e=
    operands: delete...
    matches: [git rm a]

  - run: git checkout|restore
    hazard: discards work
    flags: any -b|-B|-s|--source=
    operands: key...
    traits: [hooks]
    matches:
      - git checkout .
      - git restore a

  - run: git reset|rebase|filter-branch|filter-repo|update-ref|prune|gc|read-tree|checkout-index
    hazard: discards work
    flags: any
    operands: text...
    traits: [hooks]
    matches: [git reset --hard]

  - run: git switch
    hazard: discards work
    needs: -f --force --discard-changes -C
    flags: any
    operands: text...
    traits: [hooks]
    matches: [git switch -f a]

  - run: git merge|cherry-pick|revert|am
    hazard: discards work
    needs: --abort
    flags: any
    matches: [git merge --abort]

  - run: git stash|worktree|remote|submodule drop|clear|remove|rm|prune|deinit
    hazard: discards work
    flags: any
    operands: text...
    matches: [git stash drop]

  - run: git tag|merge|stash|notes|revert|cherry-pick
    flags: any -m|--message= -F|--file=read
    operands: text...
    traits: [hooks]

  - run: git pull
    flags: any
    operands: text...
    traits: [hooks]
