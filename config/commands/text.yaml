# Programs that read files. Flags are those of GNU and BSD that neither write nor run.
shapes:
  # GNU tar takes host:file for a file on another machine.
  archive:
    is: '^[^:]+$'

sets:
  $grep: >-
    -# -E -F -G -P -i -y -v -w -x -c -L -l -o -q -s -b -H -h -n -T -Z -z -a -I -r -R -U -m|--max-count=
    -A|--after-context= -B|--before-context= -C= --context=? -e|--regexp= -f|--file=read --include=filter
    --exclude= --exclude-dir= --color|--colour=? --extended-regexp --fixed-strings --basic-regexp --perl-regexp
    --ignore-case --invert-match --word-regexp --line-regexp --count --files-with-matches --files-without-match
    --only-matching --quiet --silent --no-messages --byte-offset --with-filename --no-filename --line-number
    --null --null-data --text --recursive --line-buffered --binary-files= --no-group-separator
  $rg: >-
    -i -s -S -v -w -x -c -l -o -q -b -H -I -n -N -F -P -U -a -u -L -p -0 -. -m|--max-count= -A|--after-context=
    -B|--before-context= -C|--context= -e|--regexp= -f|--file=read -g|--glob|--iglob=filter -t|--type=
    -T|--type-not= -r|--replace= -M|--max-columns= -d|--max-depth= -j|--threads= --color= --sort|--sortr=
    --max-filesize= --ignore-case --smart-case --case-sensitive --invert-match --word-regexp --line-regexp --count
    --count-matches --files-with-matches --files-without-match --only-matching --quiet --with-filename
    --no-filename --line-number --no-line-number --fixed-strings --pcre2 --multiline --multiline-dotall --text
    --hidden --no-ignore --no-ignore-vcs --follow --heading --no-heading --column --vimgrep --json --stats --trim
    --null --no-messages --pretty --no-config --passthru --max-columns-preview
  $sed: -n|--quiet|--silent -E|-r|--regexp-extended -s -u -z -e|--expression=sed

programs:
  - run: cat
    is: read
    flags: >-
      -A -b -e -E -n -s -t -T -u -v --number --show-all --number-nonblank --squeeze-blank --show-ends --show-tabs
      --show-nonprinting
    operands: read...
    traits: [batch]
    matches: [cat -n a b]
    judges:
      - cat .env
      - cat --unknown a

  - run: head|tail
    is: read
    flags: -# -n|--lines= -c|--bytes= -q -v -f -F -r -z --quiet --verbose --silent
    operands: read...
    traits: [batch]
    matches:
      - head -20 a
      - tail -n +5 a
    judges:
      - tail -n 5 .env
      - head a -n .env

  - run: wc
    is: read
    flags: -l -w -c -m -L --lines --words --bytes --chars
    operands: read...
    traits: [batch, counts]
    matches: [wc -l a]
    judges: [wc --files0-from=list]

  - run: grep|egrep|fgrep|zgrep
    is: read
    instead: -e --regexp -f --file
    flags: $grep
    operands: text read...
    traits: [batch, tree]
    matches:
      - grep -rn -A3 x src
      - grep -e .env .gitignore
    judges:
      - grep -e x .env
      - grep -f .env a
      - grep -r --include=.env x .
      - grep -r x ~

  - run: rg
    is: read
    needs: --files --type-list
    flags: $rg -g|--glob|--iglob=
    operands: list...
    matches: [rg --files -g '*.go']

  - run: rg
    is: read
    instead: -e --regexp -f --file
    flags: $rg
    operands: text read...
    traits: [tree]
    matches: [rg -n -g '!*.md' x src]
    judges:
      - rg --pre ./x y
      - rg -z x
      - rg --hostname-bin=./x y
      - rg -g '.env*' x

  - run: sed|gsed
    is: read
    instead: -e --expression
    flags: $sed
    operands: sed read...
    matches:
      - sed -n '1,5p' a
      - sed -e s/a/b/ -e 2d
    judges:
      - sed 'r .env' a
      - sed 's/a/b/e'
      - sed -f x.sed a
      - sed -n 'w ../x' a

  - run: sed
    is: edits
    needs: -i -I
    instead: -e --expression
    flags: $sed -i|-I={,.bak,.orig}
    operands: sed write write...
    matches:
      - sed -i '' s/a/b/ a
      - sed -i.bak s/a/b/ a

  - run: sed|gsed
    is: edits
    needs: -i --in-place
    instead: -e --expression
    flags: $sed -i|--in-place=?{.bak,.orig,.backup,.tmp,~}
    operands: sed write write...
    matches: [sed -i s/a/b/ a]
    judges:
      - sed -i s/a/b/ ../a
      - sed -i'../*' s/a/b/ a
      - sed -i s/a/b/ .env

  - run: awk|gawk|mawk|nawk
    is: read
    instead: -f
    flags: -F= -v= -f=file
    operands: awk read...
    matches: ['awk -F: ''$2 > 1 {print $1}'' a']
    judges:
      - awk 'BEGIN{system("./x")}'
      - awk 'BEGIN{print ENVIRON["TOKEN"]}'
      - awk -f x.awk

  - run: jq
    is: read
    flags: >-
      -r -c -s -n -e -j -a -S -M -C -R --raw-output --compact-output --slurp --null-input --exit-status
      --sort-keys --raw-input --tab --indent= --arg|--argjson=text+text --slurpfile|--rawfile=text+read
    operands: jq? read...
    matches: ['jq -r ''.a[] | .b'' a.json']
    judges:
      - jq -n env
      - jq --rawfile k .env -n .k
      - jq -f x.jq

  - run: sort
    is: read
    flags: >-
      -b -d -f -g -h -i -M -n -R -r -V -c -C -m -s -u -z -k|--key= -t|--field-separator= -o|--output=write
      --unique --reverse --numeric-sort --version-sort --human-numeric-sort --stable --ignore-case
      --general-numeric-sort --month-sort --ignore-leading-blanks --dictionary-order --zero-terminated --check
      --merge --random-sort
    operands: read...
    matches: ['sort -t, -k2 -rn a']
    judges:
      - sort -o ../b a
      - sort --compress-program=./x a

  - run: uniq
    is: read
    flags: -c -d -D -u -i -z -f= -s= -w= --count --repeated --unique --ignore-case --skip-fields= --skip-chars=
    operands: read? write?
    matches: [uniq -c a]
    judges:
      - uniq a ../b
      - uniq ../*.txt

  - run: cut
    is: read
    flags: >-
      -b= -c= -d|--delimiter= -f|--fields= -s --complement --output-delimiter= --characters= --bytes=
      --only-delimited
    operands: read...
    matches: [cut -d / -f 2 a]
    judges: [cut -c1- .env]

  - run: tr
    is: read
    flags: -c -C -d -s -t --delete --squeeze-repeats --complement
    operands: text...
    matches: [tr -d ' ']
    judges: [tr a b < .env]

  - run: nl
    is: read
    flags: -b= -n= -s= -v= -w= -i=
    operands: read...
    matches: [nl -ba a]
    judges: [nl .env]

  - run: tac|rev|cksum|md5|md5sum|sha1sum|sha256sum|sha512sum|b2sum|zcat|expand
    is: read
    operands: read...
    matches: [tac a]
    judges: [rev .env]

  - run: shasum
    is: read
    flags: -a=
    operands: read...
    matches: [shasum -a 256 a]
    judges: [shasum -c list]

  - run: paste
    is: read
    flags: -s -d=
    operands: read...
    matches: ['paste -sd, a']
    judges: [paste .env]

  - run: column
    is: read
    flags: -t -x -s= -c=
    operands: read...
    matches: [column -t a]
    judges: [column .env]

  - run: fold|fmt
    is: read
    flags: -s -w=
    operands: read...
    matches: [fold -w 80 a]
    judges: [fmt .env]

  - run: comm|cmp
    is: read
    flags: -# -s -l
    operands: read read
    matches: [comm -12 a b]
    judges: [cmp -l a .env]

  - run: join
    is: read
    flags: -1= -2= -a= -t= -v= -j=
    operands: read read
    matches: ['join -t, a b']
    judges: [join .env a]

  - run: diff
    is: read
    flags: >-
      -u -c -r -q -s -w -b -B -i -N -y -a -p -U= -W= -x|--exclude= --unified=? --color=? --brief --recursive
      --side-by-side --suppress-common-lines --strip-trailing-cr --ignore-all-space --from-file|--to-file=read
      --ignore-space-change --ignore-blank-lines --ignore-case --new-file --report-identical-files --label= --text
    operands: read...
    traits: [tree]
    matches: [diff -ru a b]
    judges:
      - diff a .env
      - diff -r a ~
      - diff -l a b

  - run: od
    is: read
    flags: -a -b -c -d -o -x -v -A= -t= -N= -j=
    operands: read...
    matches: [od -An -tx1 a]
    judges: [od -c .env]

  - run: hexdump
    is: read
    flags: -C -c -v -x -n= -s=
    operands: read...
    matches: [hexdump -C a]
    judges: [hexdump .env]

  - run: xxd
    is: read
    flags: -p -ps -r -u -b -i -l= -s= -c= -g=
    operands: read? write?
    matches: [xxd -l 64 a]
    judges:
      - xxd a ../b
      - xxd -ps .env

  - run: strings
    is: read
    flags: -# -a -n=
    operands: read...
    matches: [strings -n 8 a]
    judges:
      - strings .env
      - strings @list

  - run: base64
    is: read
    flags: -d -D --decode -w=
    operands: read?
    matches: [base64 -d a]
    judges:
      - base64 .env
      - base64 -o b

  - run: file
    is: read
    flags: -b -i -L --mime --mime-type
    operands: list...
    matches: [file -b a]
    judges:
      - file -C -m x
      - file -f .env

  - run: bat|batcat cache

  - run: bat|batcat
    is: read
    flags: -p -n -P --plain --paging={never} --style= --color= -l= -r|--line-range=
    operands: read...
    matches: [bat -p a]
    judges:
      - bat --pager ./x a
      - bat cache --clear

  - run: less|more
    flags: any
    operands: read...

  - run: tar
    is: read
    needs: -t --list
    flags: -v -z -j -J -f=archive
    operands: text...
    matches: [tar -tzf a.tgz]
    judges:
      - tar -xf a.tar
      - tar -tf host:a.tar
      - tar -tf a --to-command=./x

  - run: unzip
    is: read
    needs: -l
    operands: read
    traits: [first]
    matches: [unzip -l a.zip]
    judges:
      - unzip a.zip
      - unzip a.zip -l

  - run: tar
    is: read
    operands: '{tf,tvf,tzf,tvzf,tzvf,ztf,ztvf,tjf,tvjf,tJf,tvJf} archive'
    matches: [tar tzf a.tgz]
    judges: [tar xzf a.tgz]
