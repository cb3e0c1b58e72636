#!/bin/busybox sh
# shellcheck shell=dash
# The guest's first process. If a step fails the kernel panics, and QEMU exits.
set -e
export PATH=/bin HOME=/tmp
/bin/busybox --install -s /bin
mkdir -p /dev /proc /sys /tmp /data /lib/optee_armtz
chmod 1777 /tmp
mount -t devtmpfs dev /dev
mount -t proc proc /proc
mount -t sysfs sys /sys
ln -s /proc/self/fd /dev/fd
ln -s fd/0 /dev/stdin
ln -s fd/1 /dev/stdout
ln -s fd/2 /dev/stderr

if [ -e /board/disk ]; then
	insmod /lib/virtio_blk.ko
	mount -t ext4 /dev/vda /data
fi
insmod /lib/tee.ko
insmod /lib/optee.ko
chmod 666 /dev/tee0
tee-supplicant -d -f /data/tee
cd /tmp

# This runs before the channel opens, so nothing outside the guest affects its timing.
if [ -e /board/script ]; then
	status=0
	sh /board/script </board/stdin >/board/stdout 2>/board/stderr || status=$?
	echo $status >/board/status
fi

until [ -e /dev/vport0p1 ]; do usleep 10000; done
exec agent /dev/vport0p1
