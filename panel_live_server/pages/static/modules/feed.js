import { showDetails } from "pls/detail";
import "pls/listing";

showDetails("preview");
