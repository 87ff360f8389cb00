pls.controls = () => [];
