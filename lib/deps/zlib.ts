export { brotliDecompress, crc32, unzip, zstdDecompress } from "node:zlib";
