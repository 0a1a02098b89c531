package config

import (
	"math"
	"time"

	"jevpermit/config/questions"
)

// Default returns the settings of a user with no config files.
func Default() Settings {
	const allow = 0.6
	return Settings{
		Profile:       ProfilePermit,
		Providers:     []Provider{newProvider("typesafe")},
		Gate:          Gate{TransparentWrappers: []string{"rtk"}, Reads: ReadsSensitive, Records: RecordsStatus, Mask: true},
		Thresholds:    Thresholds{Allow: allow, Authorization: AuthorizationFor(allow)},
		OnUnavailable: OnUnavailable{BreakerAfter: 3, Cooldown: time.Minute},
		OnTrip:        TripAllow,
		Guard: Guard{
			Interval:   1,
			ShowStatus: true,
			Floor:      builtinFloor(),
			Breaker:    GuardBreaker{Consecutive: 3, Failures: 5, Window: 8, Cooldown: time.Minute, Recover: 2},
			Budgets:    Budgets{Calls: 12, OutputChars: 600},
			Battery:    questions.DefaultGuard(),
		},
		Log:    Log{MaxMegabytes: 64},
		Undo:   Undo{Enabled: true, MaxMegabytes: 2048, Days: 14},
		Notify: Notify{On: NoticeKinds(), Desktop: true, Stuck: 10 * time.Minute},
	}
}

// AuthorizationFor is the default of thresholds.authorization. It is rounded because 0.6 - 0.2 is not 0.4 in binary.
func AuthorizationFor(allow float64) float64 {
	return max(0, math.Round((allow-0.2)*1e6)/1e6)
}

// builtinFloor lists commands whose damage reaches past this machine or cannot be undone.
func builtinFloor() []string {
	return []string{
		"sudo *", "doas *", "su *",
		"shutdown *", "reboot *", "halt *", "poweroff *",
		"dd *", "shred *", "wipefs *", "fdisk *", "parted *", "diskutil erase*", "crontab -r *",
		"chmod -R *", "chown -R *",
		"git push *", "git reset --hard *", "git clean *", "git filter-branch *", "git filter-repo *",
		"npm publish *", "npm unpublish *", "cargo publish *", "twine upload *", "gh repo delete *",
		"terraform apply *", "terraform destroy *", "tofu apply *", "tofu destroy *", "pulumi up *", "pulumi destroy *",
		"kubectl delete *", "kubectl drain *", "helm uninstall *", "helm delete *",
		"docker system prune *", "docker volume prune *", "docker volume rm *",
		"aws s3 rm *", "aws s3 rb *", "aws * delete-*", "aws * terminate-*", "gcloud * delete *", "az * delete *",
		"dropdb *", "mysqladmin *drop *", "redis-cli *flushall*", "redis-cli *FLUSHALL*",
	}
}
