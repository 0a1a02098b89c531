# Programs that delete or overwrite files, disks and databases, or change the machine.
programs:
  - run: mke2fs|mkfs.*|mkntfs|blkdiscard|wipefs|sfdisk|sgdisk|newfs|newfs_*
    needs: --no-act --dry-run --no-action --pretend
    flags: any
    operands: mention...

  - run: mke2fs|mkfs.ext2|mkfs.ext3|mkfs.ext4|mkntfs|wipefs|sfdisk
    needs: -n
    flags: any
    operands: mention...

  - run: mkfs.xfs|newfs|newfs_*
    needs: -N
    flags: any
    operands: mention...

  - run: sgdisk
    needs: -P
    flags: any
    operands: mention...

  - run: mkfs.ext2|mkfs.ext3|mkfs.ext4|mkfs.xfs|pvcreate|pvremove|make-bcache|nwipe|scrub|wipe
    hazard: deletes
    flags: any
    operands: disk...
    matches: [pvcreate a.img]

  - run: sfdisk
    hazard: deletes
    needs: --delete --wipe
    flags: any
    operands: disk...
    matches: [sfdisk --delete a.img]

  - run: badblocks
    hazard: deletes
    needs: -w
    flags: any -b= -c= -t=
    operands: disk...
    matches: [badblocks -w a.img]

  - run: hdparm
    hazard: deletes
    needs: --security-erase --security-erase-enhanced --trim-sector-ranges
    flags: any
    operands: disk...
    matches: [hdparm --security-erase x a.img]

  - run: mdadm
    hazard: deletes
    needs: --zero-superblock --create
    flags: any
    operands: disk...
    matches: [mdadm --zero-superblock a.img]

  - run: ddrescue
    hazard: deletes
    flags: any
    operands: read write...
    matches: [ddrescue a b]

  - run: lvremove|vgremove|lvreduce|userdel|groupdel|deluser|dropdb|dropuser|fdisk|gdisk
    hazard: deletes
    flags: any
    operands: text...
    matches: [lvremove vg/a]

  - run: crontab
    is: read
    needs: -l
    matches: [crontab -l]

  - run: crontab
    hazard: deletes
    needs: -r
    flags: any
    matches: [crontab -r]

  - run: >-
      crontab|useradd|usermod|adduser|passwd|chsh|visudo|iptables|ip6tables|nft|ufw|firewall-cmd|setenforce|
      modprobe|insmod|rmmod|update-alternatives|update-ca-certificates|networksetup|csrutil|spctl|scutil|pmset|
      hostnamectl|timedatectl|swapoff|umount
    hazard: changes the machine's set-up
    flags: any
    operands: mention...
    matches: [crontab jobs.txt]

  - run: systemctl|launchctl|defaults enable|load|bootstrap|write|set-default|edit
    hazard: changes the machine's set-up
    flags: any
    operands: text...
    matches: [defaults write a b c]

  - run: rm|trash
    hazard: deletes
    needs: -r -R --recursive
    flags: any
    operands: delete...
    traits: [wipes]
    matches: [rm -rf a]

  - run: rm|rmdir|unlink|trash
    hazard: deletes
    flags: any
    operands: delete...
    matches: [rm a]

  - run: rimraf
    hazard: deletes
    flags: any
    operands: delete...
    traits: [wipes]
    matches: [rimraf a]

  - run: shred|truncate
    hazard: deletes
    flags: any -n= -s=
    operands: write...
    matches: [truncate -s 0 a]

  - run: dd
    hazard: deletes
    matches: [dd if=a of=b]

  - run: chmod|chown|chgrp|chattr|setfacl
    hazard: changes permissions
    needs: -R --recursive
    flags: any
    operands: write...
    traits: [tree, attributes]
    matches: [chmod -R 777 a]

  - run: chmod|chown|chgrp|chattr|setfacl
    flags: any
    operands: write...
    traits: [attributes]

  - run: mkfs|mkfs.*|mke2fs|mkswap|mkdosfs|mkntfs|newfs|newfs_*|blkdiscard
    hazard: deletes
    flags: any
    operands: disk...
    matches: [mkswap a.img]

  - run: wipefs
    hazard: deletes
    needs: -a --all -o --offset
    flags: any
    operands: disk...
    matches: [wipefs -a a.img]

  - run: sgdisk
    hazard: deletes
    needs: -Z -z --zap --zap-all -o --clear
    flags: any
    operands: disk...
    matches: [sgdisk -Z a.img]

  - run: parted
    hazard: deletes
    flags: any
    operands: disk {mklabel,mktable} text...
    matches: [parted -s a.img mklabel gpt]

  - run: cryptsetup|nvme luksFormat|erase|format|sanitize
    hazard: deletes
    flags: any
    operands: disk...
    matches: [cryptsetup luksFormat a.img]

  - run: diskutil eraseDisk|eraseVolume|zeroDisk|randomDisk|secureErase|partitionDisk|reformat
    hazard: deletes
    flags: any
    operands: disk...
    matches: [diskutil eraseVolume APFS a /Volumes/a]

  - run: mysqladmin|psql|mysql|mariadb|mongosh|redis-cli|sqlite3
    hazard: runs inline code
    flags: any
    operands: mention...
    traits: [interpreter]
    matches: [psql -c x]
