import { ROOT } from './paths';
import { packageExtension } from './vsix';

void packageExtension(ROOT).then((path) => {
  console.log(`\nInstall the extension with: code --install-extension "${path}"`);
});
