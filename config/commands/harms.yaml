# Words in the name of a program, a subcommand or a task that the gate does not know. Such a call gets the hazard.
harms:
  deletes: [delete, del, destroy, drop, erase, flush, flushall, flushdb, forget, fresh, nuke, obliterate, prune, purge, remove,
    rm, rmi, teardown, truncate, uninstall, wipe, expunge, terminate, deprovision, dropdb, shred]
  discards work: [reset, rollback, revert, discard, restore, overwrite, downgrade]
  publishes: [deploy, publish, unpublish, release, push, upload, ship, promote, yank]
  stops processes: [kill, stop, shutdown, halt, reboot, restart, down, drain, quit, suspend]
  changes the machine's set-up: [revoke, disable, deactivate]

# These name no hazard, and no routine work either. A tripped breaker does not pass a script or a task that has one.
unroutine: [apply, clean, cleanup, clear, force, hard, install, live, migrate, migration, prod, production, provision, refresh,
  rotate, secret, secrets, seed, send, staging, sync, token, upgrade, sudo, ssh, curl, eval, exec]
