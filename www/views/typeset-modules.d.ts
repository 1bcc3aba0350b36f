/** See scripts/typeset.ts. */
declare module "*.html?typeset" {
  const html: string;
  export default html;
}
