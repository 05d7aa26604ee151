import { expect, test } from 'vitest';
import { mayConnectTo } from '../../../src/gate/scrape/public-address';

test.each(['93.184.216.34', '172.32.0.1', '100.128.0.1', '2606:2800:220:1::1', '::ffff:93.184.216.34'])(
  '%s is public',
  (address) => expect(mayConnectTo(address)).toBe(true),
);

test.each(
  `0.0.0.0 0.1.2.3 10.0.0.1 100.64.0.1 100.100.100.200 127.0.0.1 127.9.9.9 168.63.129.16 169.254.169.254
  172.16.0.1 172.31.255.255 192.0.0.192 192.0.2.1 192.168.1.1 198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255
  :: ::1 ::ffff:127.0.0.1 ::ffff:a9fe:a9fe ::7f00:1 ::ffff:0:a00:1 64:ff9b::a00:1 64:ff9b:1::1 2002:a00:1::
  2001::1 2001:db8::1 fc00::1 fd00:ec2::254 fe80::1 fe80::1%eth0 fec0::1 ff02::1
  2130706433 0x7f.1 127.1 localhost`.split(/\s+/),
)('%s is not', (address) => expect(mayConnectTo(address)).toBe(false));

test("the operator's ranges open those addresses and no others", () => {
  const ranges = ['10.1.2.0/24', 'fd12::/16'];
  for (const address of ['10.1.2.3', '::ffff:10.1.2.3', 'fd12::5'])
    expect(mayConnectTo(address, ranges)).toBe(true);
  for (const address of ['10.1.3.3', '127.0.0.1', 'fd13::5'])
    expect(mayConnectTo(address, ranges)).toBe(false);
});
