# Programs that stop processes, or drive containers and services.
programs:
  - run: docker|podman compose|container exec|run
    hazard: runs downloaded code
    flags: any
    operands: mention...
    traits: [interpreter]
    matches: [docker compose exec db psql]

  - run: docker|podman compose|image|manifest push
    hazard: publishes
    flags: any
    operands: text...
    matches: [docker compose push]

  - run: docker stack|service|secret|config|node|swarm|buildx|context rm|remove|leave|prune
    hazard: deletes
    flags: any
    operands: text...
    matches: [docker stack rm a]

  - run: kill|pkill|killall
    hazard: stops processes
    flags: any
    operands: process...
    matches: [pkill -f node]

  - run: fuser
    hazard: stops processes
    needs: -k
    flags: any
    operands: mention...
    matches: [fuser -k 3000/tcp]

  - run: shutdown|reboot|halt|poweroff|service
    hazard: stops processes
    flags: any
    operands: text...
    matches: [reboot]

  - run: systemctl|launchctl|pm2|supervisorctl stop|restart|kill|disable|mask|unload|bootout|delete|reboot|poweroff
    hazard: stops processes
    flags: any
    operands: text...
    matches: [systemctl --user stop a]

  - run: docker|podman|docker-compose stop|kill|restart|down
    hazard: stops processes
    flags: any
    operands: text...
    matches: [docker stop a]

  - run: docker|podman|docker-compose rm|rmi
    hazard: deletes
    flags: any
    operands: text...
    matches: [docker rm a]

  - run: docker|podman compose|container|image|volume|network|system|builder rm|prune|down|stop|kill|restart
    hazard: deletes
    flags: any
    operands: text...
    matches: [docker compose -f a.yml down -v]

  - run: docker|podman run|exec
    hazard: runs downloaded code
    flags: any
    operands: mention...
    traits: [interpreter]
    matches: [docker run a]
