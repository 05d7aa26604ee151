/** The public registries and their well-known mirrors, by the exact address that an installer is given. */
const INDEXES = new Set(
  `pypi.org/simple pypi.tuna.tsinghua.edu.cn/simple mirrors.tuna.tsinghua.edu.cn/pypi/web/simple
  mirrors.aliyun.com/pypi/simple pypi.mirrors.ustc.edu.cn/simple mirrors.ustc.edu.cn/pypi/simple
  mirrors.cloud.tencent.com/pypi/simple repo.huaweicloud.com/repository/pypi/simple download.pytorch.org/whl/cpu
  registry.npmjs.org registry.yarnpkg.com registry.npmmirror.com proxy.golang.org goproxy.cn rubygems.org
  cloud.r-project.org cran.r-project.org`.split(/\s+/),
);

/** Such an address has no room for data, and the installer reaches a registry with or without it. */
export function isPackageIndex(url: string): boolean {
  return INDEXES.has(url.replace(/^https:\/\/|\/$/g, ''));
}
