# A name is split into words at punctuation and at capitals: DB_PASSWORD, --api-key, clientSecret.
# Examples are written as shapes.yaml explains.
names:
  # A word that ends in one of these makes the name a secret's, whatever the value looks like.
  strong: [password, sshpass, pgpass, dbpass, storepass, keypass, requirepass, masterauth, authkey, appkey, masterkey,
    licensekey, passcode, passwd, passphrase, secret, token, apikey, secretkey, privatekey, accesskey, credential, credentials]
  # These count only as the last word or before a number, and only for a value that mixes letters and digits...
  weak: [signature, psk, hmac, key, keys, pass, pwd, pw, auth, pat, sig, dsn, jwt, salt, creds, secrets, cookie, sessionid, bearer, webhook, authorization]
  # ...unless one of these comes just before. Then they are strong, wherever they stand.
  prefixes: [api, private, access, signing, encryption, master, license, account, app, client, auth, admin, root, user,
    db, database, mysql, pg, redis, rediscli, smtp, mail, ftp, ssh, proxy, basic, github, gh]
  # A name that starts with one of these is a switch or a count.
  switches: ["no", with, ask, show, use, has, is, max, min, num, skip, require, enable, disable, persist, allow]
  # A name that ends in one of these says something about a secret, and does not hold it.
  about: [file, files, path, dir, command, cmd, helper, program, process, script, stdin, fd, env, var, url, uri, endpoint,
    host, name, id, arn, ref, type, kind, count, limit, length, len, size, usage, budget, ttl, expiry, expires, at,
    timeout, lifetime, header, prefix, field, label, prompt, policy, provider, store, manager, mode, method, enabled,
    required, error, index, sock, go, ts, tsx, js, py, rs, rb, java, md, json, yaml, yml, txt, sh]
  # Values that are not secrets, in any case.
  placeholders: ["true", "false", "null", nil, none, undefined, "yes", "no", "on", "off", "0", "1", string, str, bytes, int,
    bool, boolean, number, any, required, optional, include, omit, inherit, read, write, bearer, basic, "%s", "%v", "%q"]

  secret: [KEY, API_TOKEN, GITHUB_TOKEN, PGPASSWORD, MYSQL_PWD, DB_PASS, SSHPASS, AWS_SECRET_ACCESS_KEY, SECRET_KEY_BASE,
    OPENAI_API_KEY, STRIPE_KEY, STRIPE_KEY_2, API_KEY_PROD, NPM_CONFIG__AUTH, clientSecret, APIKey, x-api-key, _authToken,
    SENTRY_DSN, GH_PAT, PI_JEV_PERMIT_API_KEY]
  ordinary: ["", PATH, HOME, PWD, OLDPWD, SSH_AUTH_SOCK, GIT_AUTHOR_NAME, GIT_ASKPASS, MAX_TOKENS, TOKEN_FILE, KEYBOARD,
    MONKEY, RESTIC_PASSWORD_COMMAND, TOKENIZERS_PARALLELISM, credential.helper, password-stdin, with-token]

  hides:
    - KEY=«{12}» ./sync
    - export DB_PASSWORD=«hunter»
    - POSTGRES_PASSWORD=«password» docker compose up
    - PGPASSWORD='«p@$$;w0rd&»' psql
    - PASSPHRASE="«correct horse battery staple»" ./unlock
    - PASSWORD="«a\"b»" ./run
    - TOKEN=$'«{12}»' ./run
    - AWS_SECRET_ACCESS_KEY=«/K7MD+ENG{31}» aws s3 ls
    - docker run -e "DB_PASS=«a&b(c»" app
    - echo ${API_TOKEN:-«{12}»}
    - ./upload --password=«first-one-123» --verbose
    - ./upload --api-key «{20}» file.txt
    - ./upload --password '«two words»'
    - java -Dspring.datasource.password=«hunter» -jar app.jar
    - aws configure set aws_secret_access_key «{40}»
    - npm config set //registry.example.com/:_authToken=«{30}»
    - curl 'https://example.com/?access_token=«{20}»&page=2'
    - curl -d 'user=me&password=«hunter»&next=home' example.com
    - "curl -H 'X-Api-Key: «hunter»' example.com"
    - "curl -d '{\"user\": \"me\", \"password\": \"«two words»\"}' example.com"
    - 'curl -d "{\"password\":\"«hunter»\"}" example.com'
    - "cat > a.yml <<E\ndb:\n  password: «hunter» # local\n  port: 5432\nE"
    - "cat > .env <<'E'\r\nA=1\r\nSMTP_PASS=«x(7&y»\r\nE"
    - "[client]\npassword = «hunter»\n"
    - const apiKey = "«{20}»";
    - 'const apiKey: string = "«{20}»";'
    - token := "«{20}»"
    - config["secret"] = '«hunter»'
    - "array('password' => '«hunter»')"
    - Deploy with API_TOKEN=«{12}» please.
    - "Don't print it, password='«hunter»' is private"
    - "here is the token: «{20}» thanks"
  keeps:
    - sort --key=2 -t, data.csv
    - sort --key=2,2nr data.csv
    - TOKEN=$(./fetch) ./sync
    - TOKEN="$OTHER" PASSWORD=${X} SECRET=`./fetch` ./sync
    - TOKEN= rm -r build
    - KEY=~/.ssh/id_ed25519 SECRET=/run/secrets/db1 ./deploy
    - curl -F token=@notes.txt example.com
    - docker build --secret id=aws,src=creds.ini .
    - docker login --password-stdin example.com
    - ./serve --token --verbose
    - grep -rn 'token=' src | grep -v 'test'
    - 'grep "password:" a.yml b.yml | cut -d: -f"2"'
    - echo ${TOKEN:+set} ${TOKEN:0:4}
    - sed 's/TOKEN=.*/TOKEN=***/' notes.txt
    - "internal/token.go:12:func Next()"
    - "src/auth/token.test.tsx:120: failed"
    - "--- PASS: TestCache2 (0.00s)"
    - "error: invalid token: expected a name"
    - token := lexer.Next()
    - token = self.next_token
    - password = os.environ["DB_PASSWORD"]
    - connect(user=user, password=password)
    - "  password: string"
    - "  token: ${{ secrets.GITHUB_TOKEN }}"
    - "  password: '{{ vault_password }}'"
    - "{ token: token, key: 'name' }"
    - url = "/a?token=" + token + "&b"
    - if token == other { return }
    - API_KEY=<your key here>
    - docker pull example.com/token:latest
    - git checkout -b fix/refresh_token origin/release2
